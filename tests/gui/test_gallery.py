import pytest

from dicelab import DiceError, catalogue, get_die
from dicelab.figures.drawing import text_width
from dicelab.gui.tabs.shapes.gallery import found_dice
from tests.gui.user import (
    Key,
    choose_die,
    click,
    click_at,
    control,
    keys,
    notices,
    open_tab,
    pick,
    press,
    shortcut,
    texts,
    type_into,
)


def shown(window):
    gallery = control(window, "Gallery")
    return {item.text(): item for item in map(gallery.item, range(gallery.count())) if not item.isHidden()}


def click_tile(window, start):
    gallery = control(window, "Gallery")
    item = next(item for text, item in shown(window).items() if text.startswith(start))
    click_at(gallery.viewport(), gallery.visualItemRect(item).center())


def test_the_everyday_dice_and_every_family_are_in_view_on_a_small_screen(launch):
    window = launch("d6")
    window.resize(1366, 730)
    gallery, tiles = control(window, "Gallery"), shown(window)
    assert len(tiles) == 8 + len({entry.family for entry in catalogue()})
    assert all(gallery.viewport().rect().contains(gallery.visualItemRect(tile)) for tile in tiles.values())
    assert not gallery.verticalScrollBar().isVisible()
    click_tile(window, "d10, Trapezohedron")
    assert window.workbench.die.shape == "trapezohedron:faces=10"


def test_a_family_opens_and_folds_by_mouse_and_keys(launch):
    window = launch("d6")
    gallery = control(window, "Gallery")
    click_tile(window, "Catalan solids")
    assert window.workbench.die.shape == "cube"
    press(gallery, Key.Key_Down, Key.Key_Down)
    assert window.workbench.die.shape == "rhombic-dodecahedron"
    press(gallery, Key.Key_Up, Key.Key_Up, Key.Key_Return)
    assert "d12, Rhombic dodecahedron" not in shown(window)
    press(gallery, Key.Key_Down)
    assert gallery.currentItem().text().startswith("Trapezohedra")
    choose_die(window, "d120")
    (tile,) = gallery.selectedItems()
    assert tile.text() == "d120, Disdyakis triacontahedron"
    assert gallery.viewport().rect().contains(gallery.visualItemRect(tile))


def test_searching_and_choosing_a_die(launch):
    window = launch()
    shortcut(window, "Ctrl+F")
    keys(window, "24\n")
    assert window.workbench.die.shape == "tetrakis-hexahedron"
    click_tile(window, "d24 · Catalan solids, Pentagonal")
    assert {"60, of 3 kinds", "136.31°", "24 (no mirror)", "irregular pentagon"} <= set(texts(window))
    press(control(window, "Gallery"), Key.Key_Up)
    assert window.workbench.die.shape == "deltoidal-icositetrahedron"
    keys(window, "coin")
    press(window.focusWidget(), Key.Key_Down)
    press(window.focusWidget(), Key.Key_Return)
    assert window.workbench.die.is_coin
    type_into(control(window, "Search the gallery"), "999")
    assert "from 2 to 240" in notices(window)
    press(control(window, "Search the gallery"), Key.Key_Escape)
    assert not notices(window)
    assert "d10, Trapezohedron" in shown(window)


@pytest.mark.parametrize("scale", [1, 1.5])
def test_no_name_is_cut_short(launch, monkeypatch, scale):
    window, written = launch(), {}

    def write(_painter, box, text, _colour, typeface=None, **_):
        written[text] = typeface is None or text_width(text, typeface) <= box.width() + 1

    monkeypatch.setattr("dicelab.gui.tabs.shapes.gallery.write", write)
    window.workbench.set_scales(scale, scale, False, False)
    gallery = control(window, "Gallery")
    gallery.itemDelegate().open_families |= {entry.family for entry in catalogue()}
    choose_die(window, "d8")
    gallery.setFixedHeight(6000)
    gallery.grab()
    assert {entry.title for entry in catalogue()} <= set(written)
    assert [text for text, fits in written.items() if not fits] == []


@pytest.mark.parametrize(
    ("search", "first", "also", "not_this"),
    [
        ("kites", None, "trapezohedron:faces=10", "cube"),
        ("kite 60", "deltoidal-hexecontahedron", "trapezohedron:faces=60", "pentakis-dodecahedron"),
        ("Rhombic", "rhombic-dodecahedron", "rhombic-triacontahedron", "dodecahedron"),
        ("D7", "d7", "sphere-cut:faces=7", "d5"),
        ("a 12-sided die", "dodecahedron", "bipyramid:faces=12", "cube"),
        ("coin", "disc", "coin:thickness=0.5", "cube"),
        ("platonic", "tetrahedron", "icosahedron", "disc"),
        ("sphere cut", "sphere-cut:faces=7", "sphere-cut:faces=22", "cube"),
    ],
)
def test_what_a_search_finds(search, first, also, not_this):
    found = [entry.id for entry in found_dice(search)]
    assert first in (None, found[0])
    assert also in found
    assert not_this not in found


@pytest.mark.parametrize(
    ("search", "cause"),
    [("<b>(x", "No die fits"), ("6 8", "one number"), ("239", "no die with 239"), ("²", "No die fits")],
)
def test_a_search_that_finds_nothing_says_why(search, cause):
    with pytest.raises(DiceError, match=cause):
        found_dice(search)


@pytest.mark.parametrize(
    ("searches", "names"),
    [
        (("fudge", "Fate dice", "dF"), ["dF"]),
        (("pips", "spots", "d6 with pips"), ["d6-pips"]),
        (("spindown", "spin-down", "life counter"), ["d10-spindown", "d20-spindown"]),
        (("d%", "percentile", "d00"), ["d%"]),
        (("thick", "thick coin", "three-sided coin"), ["coin:thickness=0.5"]),
    ],
)
def test_dice_are_found_by_their_marks(searches, names):
    for search in searches:
        assert [entry.id for entry in found_dice(search)] == names, search


def test_a_typed_coin_has_two_sides_and_the_thick_one_has_a_button(launch):
    window = launch("d6")
    choose_die(window, "Coin")
    assert window.workbench.die.sides == 2
    assert any("One of its countless symmetries" in text for text in texts(window))
    open_tab(window, "Throw")
    open_tab(window, "Design")
    pick(control(window, "Wanted odds"), "Equal odds")
    click(window, "Thick coin")
    assert window.workbench.die.sides == 3


def test_a_die_with_other_marks_has_a_tile_of_its_own(launch):
    window = launch("d6")
    assert list(shown(window))[6] == "d%, Percentile die"
    for name, tile in (
        ("d%", "d%, Percentile die"),
        ("dF", "dF, Fudge die"),
        ("d3", "d3, Cube with 3 values"),
    ):
        choose_die(window, name)
        assert [item.text() for item in control(window, "Gallery").selectedItems()] == [tile]
    type_into(control(window, "Search the gallery"), "crystal")
    assert window.workbench.die == get_die("crystal")
