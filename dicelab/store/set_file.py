"""Sets of dice as versioned JSON, as text with a die on each line, and as a folder of meshes."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from string import ascii_uppercase

from dicelab.core import limits
from dicelab.core.die import Making
from dicelab.core.errors import DiceError, FileError, LimitError, quoted
from dicelab.core.text import listed
from dicelab.sets.dice_set import OWN_SET, DiceSet, preset_sets, typed_face
from dicelab.shapes.printing.mesh import printable
from dicelab.store.die_file import field, names_a_file
from dicelab.store.files import (
    PathLike,
    check_writable,
    decode,
    display_name,
    file_stem,
    parse_document,
    read_bytes,
    write_atomically,
    write_document,
)
from dicelab.store.mesh_file import MESH_FORMATS, mesh_bytes
from dicelab.store.tables import Table, table_text

VERSION = 1
_HEADING = re.compile(r"(faces?|sides?|die|dice|names?|values?)([ _#]*\d+)?|", re.I)
_NUMBER = re.compile(r"[-+−]?\d[\d.,]*([eE][-+]?\d+)?")


def _cells(line: str) -> list[str]:
    """A line's cells. A name before a colon is a cell of its own."""
    if named := re.fullmatch(r'([^:=,;\t"]+)[:=](.*)', line):
        return [named[1].strip(), *_cells(named[2].strip())]
    line = re.sub(r"^\s*[\[({]+|[\])}]+\s*,?\s*$", "", line)
    separator = next((sign for sign in "\t;,|" if sign in re.sub('"[^"]*"', "", line)), " ")
    spaced = " ".join(line.split()) if separator == " " else line
    cells = [
        cell.strip() for cell in next(csv.reader([spaced], delimiter=separator, skipinitialspace=True), [])
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _lines(text: str) -> Iterator[tuple[int, list[str], bool]]:
    """Each line that holds anything: its number, its cells, and whether a colon marks a name."""
    lines = re.sub(r"\] *, *\[", "]\n[", text).splitlines()
    for number, line in enumerate(lines, start=1):
        line = (
            ""
            if line.lower().startswith("sep=")
            else re.sub(r"(^|\s)#(?!N/A|[A-Z/0]+[!?]).*|^```.*|[\u200b\ufeff]", "", line)
        )
        if cells := _cells(line):
            yield number, cells, bool(re.match(r'[^:=,;\t"]+[:=]', line))


def parse_set(text: str, name: str = OWN_SET) -> DiceSet:
    """One die's faces to a line, each line with a name before them or none with one."""
    if len(text) > limits.MAX_DIE_FILE_BYTES or "\0" in text:
        raise LimitError(f"It must be plain text of at most {limits.MAX_DIE_FILE_BYTES:,} characters.")
    lines = list(_lines(text))
    # Words with an empty line below them are a title.
    while (
        len(lines) > 1
        and lines[1][0] > lines[0][0] + 1
        and not any(map(_NUMBER.fullmatch, lines[0][1]))
        and not lines[0][2]
    ):
        del lines[0]
    has_heading = len(lines) > 1 and not lines[0][2] and all(map(_HEADING.fullmatch, lines[0][1]))
    if has_heading and sum(cell.lower().startswith("di") for cell in lines[0][1]) > 1:
        raise FileError("Its dice seem to stand in columns. Give each die a line of its own.")
    numbered = has_heading and lines[0][1][0].lower() in ("die", "dice", "name")
    lines = lines[has_heading:]
    margin = min((next(n for n, cell in enumerate(cells) if cell) for _, cells, _ in lines), default=0)
    all_named = numbered or all(
        not _NUMBER.fullmatch(cells[margin]) and cells[margin] for _, cells, _ in lines
    )
    names, dice = [], []
    for index, (number, cells, is_named) in enumerate(lines):
        first = margin + (is_named or all_named)
        names.append(cells[margin] if first > margin else ascii_uppercase[index % len(ascii_uppercase)])
        places = enumerate(cells[first:], start=first + 1)
        dice.append(tuple(typed_face(cell, f"Line {number}, cell {place}") for place, cell in places))
        if not dice[-1]:
            raise FileError(f"Line {number} has no faces after {quoted(names[-1])}. Start a remark with #.")
    if names and names[-1].lower() in ("total", "sum"):
        raise FileError(f"Line {lines[-1][0]} looks like totals, and not like a die. Remove or rename it.")
    return DiceSet(tuple(dice), tuple(names), name)


def set_text(dice_set: DiceSet) -> str:
    """A die to a line, as a spreadsheet or `parse_set` takes it."""
    rows: Table = [(name, *faces) for name, faces in zip(dice_set.names, dice_set.dice, strict=True)]
    return table_text([("die", "faces"), *rows], "\t")


def save_set(dice_set: DiceSet, path: PathLike) -> None:
    """Write a set file. If that fails, an older file of the same name stays whole."""
    dice = [{"name": name, "faces": faces} for name, faces in zip(dice_set.names, dice_set.dice, strict=True)]
    write_document(path, "set", VERSION, {"name": dice_set.name, "credit": dice_set.credit, "dice": dice})


def open_set(path: PathLike) -> DiceSet:
    name, text = display_name(path), decode(read_bytes(path, limits.MAX_DIE_FILE_BYTES))
    document = parse_document(text, name, "set", VERSION) if re.match(r'\s*\{\s*"', text) else None
    try:
        if document is None:
            return parse_set(
                text,
                "".join(filter(str.isprintable, Path(name).stem))[: limits.MAX_NAME_LENGTH].strip()
                or OWN_SET,
            )
        dice = field(document, "dice", list)
        faces, names = (
            tuple(tuple(field(d, "faces", list)) for d in dice),
            tuple(field(d, "name", str) for d in dice),
        )
        return DiceSet(faces, names, field(document, "name", str), field(document, "credit", str))
    except DiceError as error:
        raise FileError(f"Cannot open {name}. {error}") from error


def get_set(name: PathLike) -> DiceSet:
    """A published set by its short name, or the set in a file: dicelab's own, or text with a die to a line.

    >>> get_set("Grime").names[0]
    'blue'
    """
    presets = preset_sets()
    if isinstance(name, str):
        wanted = file_stem(name) if not re.search(r"[./\\]", name) else ""
        for key, preset in presets.items():
            if wanted in (key, file_stem(preset.name)):
                return preset
        if not names_a_file(name):
            raise DiceError(
                f"There is no set or file {quoted(name)}. The sets are {listed(list(presets), most=20)}."
            )
    return open_set(name)


def mesh_paths(dice_set: DiceSet, folder: PathLike, ending: str) -> list[Path]:
    stems = (
        file_stem(f"{dice_set.name[:40]} {n} {name[:40]}") for n, name in enumerate(dice_set.names, start=1)
    )
    return [Path(folder, f"{stem}.{ending}") for stem in stems]


def save_set_meshes(
    dice_set: DiceSet, folder: PathLike, ending: str = "stl", making: Making | None = None
) -> tuple[list[Path], list[str]]:
    """Engrave every die, and only then write them into a folder. Gives the files, and any warnings."""
    if ending not in MESH_FORMATS:
        raise DiceError(
            f"There is no mesh format {quoted(ending)}. Choose {listed(list(MESH_FORMATS), 'or')}."
        )
    paths = mesh_paths(dice_set, folder, ending)
    check_writable(paths[0])
    dice = [replace(dice_set.as_die(index), making=making or Making()) for index in range(len(paths))]
    made = [printable(die, engrave=True, lay_flat=True) for die in dice]
    for path, die, mesh in zip(paths, dice, made, strict=True):
        write_atomically(path, mesh_bytes(mesh, ending, die.name))
    return paths, list(
        dict.fromkeys(m.engraving.warning for m in made if m.engraving and m.engraving.warning)
    )
