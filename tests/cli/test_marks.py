"""The options for marks."""

from pathlib import Path

import pytest
from PIL import Image

from dicelab import get_kit, read_logo
from tests.shapes.fonts import write_collection, write_variable_font
from tests.shapes.test_logos import letter, write_svg


def test_each_option_for_marks_implies_engraving_and_changes_the_mesh(run):
    write_svg(Path("a=b.svg"), '<circle r="1"/>')
    write_variable_font(Path("bars.ttf"))
    options = ["--engrave", "--underline", "--no-dot", "--mark top=a=b.svg", "--mark 0=☠ --mark 1=CRIT!"]
    options += ["--adjust scale=0.9", "--adjust 3:turn=90,up=-.1", "--font bars.ttf --font-weight 900"]
    meshes = set()
    for option in options:
        assert run(f"mesh d10 -o d.stl --json {option}").json["engraving"]
        meshes.add(Path("d.stl").read_bytes())
    assert len(meshes) == len(options)


@pytest.mark.parametrize("command", ["net", "render"])
def test_pictures_take_marks_and_refuse_what_no_font_has(run, command):
    run(f"{command} d6 -o a.svg")
    run(f"{command} d6 -o b.svg --mark top=⚔")
    assert Path("a.svg").stat().st_size != Path("b.svg").stat().st_size
    assert "has no “龍”" in run(f"{command} d6 -o c.svg --mark 1=龍", status=2).err
    assert "Cannot read the font" in run(f"{command} d6 -o c.svg --font none.ttf", status=2).err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--mark 20", "VALUE=TEXT_OR_FILE"),
        ("--mark high=X", "or by “top”"),
        ("--mark 7=X", "It shows 1 to 6"),
        ("--mark 1=none.svg", "no such file"),
        ("--mark 1=far-too-long", "over 10 characters"),
        ("--adjust size=2", "takes scale, right, up and turn"),
        ("--adjust 1:right=1", "“1” would leave its face"),
        ("--font-weight 700", "only one weight"),
        ("--invert --mark 1=A", "are for a logo"),
        ("--underline --no-dot", "not both"),
    ],
)
def test_bad_options_are_refused(run, options, cause):
    assert cause in run(f"mesh d6 -o d.stl {options}", status=2).err


def test_a_bitmap_is_inverted_at_a_threshold(run):
    letter("orange").save("a.jpg")
    run("kit rpg -o . --mark 20=a.jpg --invert --threshold 40 --save kit.json")
    logos = {label.logo for label in get_kit("kit.json").dice[-1].labels}
    assert logos == {None, read_logo("a.jpg", invert=True, threshold=40)}


def test_each_font_of_a_collection_is_chosen_by_its_number(run):
    write_collection(Path("two.ttc"))
    write_variable_font(Path("bars.ttf"))
    assert "--font two.ttc#2  for Bars" in run("mesh d6 -o d.stl --font two.ttc", status=2).err
    assert "from 1 to 2" in run("mesh d6 -o d.stl --engrave --font two.ttc#3", status=2).err
    meshes = []
    for font in ("two.ttc#1", "two.ttc#2", "bars.ttf"):
        run(f"mesh d6 -o d.stl --engrave --font {font}")
        meshes.append(Path("d.stl").read_bytes())
    assert meshes[0] != meshes[1] == meshes[2]


def test_a_set_takes_a_font(run):
    assert "Cannot read the font" in run("set mesh sicherman -o . --font none.ttf", status=2).err


def test_a_picture_with_another_ending_is_never_cut_as_its_name(run):
    picture = Image.new("RGB", (80, 80), "white")
    picture.paste("black", (20, 20, 60, 60))
    for name, kind in (("a.jpg", "JPEG"), ("a.jfif", "JPEG"), ("a.bmp", "BMP")):
        picture.save(name, kind)
    usual, other = (
        run(f"mesh d6 -o d6.stl --engrave --mark top={name} --json").out for name in ("a.jpg", "a.jfif")
    )
    assert other == usual
    assert "not an SVG, PNG or JPEG" in run("mesh d6 -o d6.stl --mark top=a.bmp", status=2).err
