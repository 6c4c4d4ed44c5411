"""Meshes as files for a slicer or a modelling program: of one die, of a kit, or of a set."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dicelab.core.die import Die, Making
from dicelab.core.errors import DiceError, quoted
from dicelab.core.text import listed
from dicelab.sets.dice_set import DiceSet
from dicelab.shapes.kits import Kit
from dicelab.shapes.printing.mesh import (
    ISLAND_WARNING,
    Engraving,
    PrintableDie,
    Printing,
    refuse_unprinted,
    unprinted_weights,
)
from dicelab.store.files import (
    PathLike,
    check_all_writable,
    check_unused,
    check_writable,
    file_format,
    file_stem,
    folder_made,
    write_atomically,
    write_together,
)
from dicelab.store.three_mf import three_mf

MESH_FORMATS = ("stl", "3mf", "obj")
USUAL_PRINTING = Printing(engrave=True)


def _mesh_bytes(dice: Sequence[Die], made: Sequence[PrintableDie], ending: str) -> bytes:
    """Return the contents of one file. Only 3MF can hold more than one die."""
    if ending == "3mf":
        return three_mf(dice, made)
    (only,) = made
    options: dict[str, Any] = {"header": "dicelab; millimetres", "digits": 10} if ending == "obj" else {}
    data = only.mesh.export(file_type=ending, **options)
    return data if isinstance(data, bytes) else str(data).encode()


def _check_format(ending: str, printing: Printing) -> None:
    if printing.inlay and ending != "3mf":
        raise DiceError(f"Only 3MF can hold two colours, and {ending.upper()} cannot. Save it as 3MF.")


def printable(die: Die, printing: Printing) -> PrintableDie:
    """Build the die's mesh. Commands that only list the formats must not wait for trimesh to load."""
    from dicelab.shapes.printing import assembly

    return assembly.printable(die, printing)


def save_mesh(
    die: Die, path: PathLike, printing: Printing, made: PrintableDie | None = None
) -> Engraving | None:
    """Check the die's mesh and write it, in mm. Return what engraving did, or None for a blank die.

    Here and below, `made` is what has already been built and checked with this `printing`.
    """
    refuse_unprinted([unprinted_weights(die)])
    ending = file_format(path, MESH_FORMATS)
    _check_format(ending, printing)
    check_writable(path)
    made = made or printable(die, printing)
    write_atomically(path, _mesh_bytes([die], [made], ending))
    return made.engraving


def _printables(dice: Sequence[Die], printing: Printing) -> list[PrintableDie]:
    """Return each die as it is printed. An error names the die that it is about."""
    made = []
    for die in dice:
        try:
            made.append(printable(die, printing))
        except DiceError as error:
            raise DiceError(f"{quoted(die.name)}: {error}") from error
    return made


def kit_warnings(dice: Sequence[Die], made: Sequence[PrintableDie], printing: Printing) -> list[str]:
    """Return the warnings, and what loaded dice need. Of thin strokes, only the worst are told in full."""
    from dicelab.shapes.printing.pocket import lies_wrongly, slicer_advice

    warnings = [
        f"{die.name}: {slicer_advice(die)} {lies_wrongly(die, printing)}".strip()
        for die in dice
        if die.load or die.tuned_for
    ]
    engraved = [(die.name, one.engraving) for die, one in zip(dice, made, strict=True) if one.engraving]
    if thin := [(name, engraving) for name, engraving in engraved if engraving.stroke_warning]:
        worst = min((engraving for _, engraving in thin), key=lambda engraving: engraving.thinnest_stroke)
        warnings.append(f"{listed([name for name, _ in thin])}: {worst.stroke_warning}")
    if hanging := [name for name, engraving in engraved if engraving.islands]:
        warnings.append(f"{listed(hanging)}: {ISLAND_WARNING}")
    return warnings


def _write_meshes(
    dice: Sequence[Die],
    paths: Sequence[Path],
    printing: Printing,
    *,
    replace: bool,
    also: Sequence[tuple[PathLike, bytes]] = (),
    made: Sequence[PrintableDie] | None = None,
) -> list[str]:
    """Check the dice, and write them and the files in `also`, all or none. Return any warnings.

    There is a path for each die, or a single path for a plate that holds them all.
    """
    ending = file_format(paths[0], MESH_FORMATS)
    _check_format(ending, printing)
    refuse_unprinted(map(unprinted_weights, dice))
    protected = [] if replace else paths
    check_unused(protected)
    check_all_writable([*paths, *(path for path, _ in also)])
    made = made or _printables(dice, printing)
    if len(paths) == 1:
        meshes = [_mesh_bytes(dice, made, ending)]
    else:
        meshes = [_mesh_bytes([die], [one], ending) for die, one in zip(dice, made, strict=True)]
    # Another program may have taken a name during the engraving.
    check_unused(protected)
    write_together([*zip(paths, meshes, strict=True), *also])
    return kit_warnings(dice, made, printing)


def kit_paths(kit: Kit, folder: PathLike, ending: str) -> list[Path]:
    """Return a path for each die. They are numbered only if two would be the same."""
    stems = [file_stem(f"{kit.name[:40]} {die.name[:40]}".replace("d%", "d00")) for die in kit.dice]
    is_unclear = max(Counter(stems).values()) > 1
    numbered = (f"{stem}-{number}" if is_unclear else stem for number, stem in enumerate(stems, start=1))
    return [Path(folder, f"{stem}.{ending}") for stem in numbered]


def export_kit(
    kit: Kit,
    folder: PathLike,
    ending: str,
    printing: Printing,
    *,
    replace: bool,
    as_plate: bool = False,
    kit_file: PathLike | None = None,
    ignore_weights: bool = False,
    made: Sequence[PrintableDie] | None = None,
) -> tuple[list[Path], list[str]]:
    """Write the meshes and the `kit_file`, all or none. Return the meshes' paths, and any warnings."""
    paths = [Path(folder, f"{file_stem(kit.name)}.3mf")] if as_plate else kit_paths(kit, folder, ending)
    also = []
    if kit_file is not None:
        # Only this file needs msgspec, which is slow to import.
        from dicelab.store.kit_file import KIT_FILE

        also = [(kit_file, KIT_FILE.contents(kit))]
    dice = (kit.without_weights if ignore_weights else kit).styled
    with folder_made(folder):
        return paths, _write_meshes(dice, paths, printing, replace=replace, also=also, made=made)


def save_kit_plate(
    kit: Kit, path: PathLike, printing: Printing, made: Sequence[PrintableDie] | None = None
) -> list[str]:
    """Write all the dice of a kit side by side. Return any warnings."""
    file_format(path, ("3mf",))
    return _write_meshes(kit.styled, [Path(path)], printing, replace=True, made=made)


def export_set(
    dice_set: DiceSet, folder: PathLike, ending: str, making: Making, *, replace: bool
) -> tuple[list[Path], list[str]]:
    """Engrave a set's dice into a folder that exists, all or none. Return the paths, and any warnings."""
    dice, paths = [], []
    for index, name in enumerate(dice_set.names):
        dice.append(dataclasses.replace(dice_set.as_die(index), making=making))
        stem = file_stem(f"{dice_set.name[:40]} {index + 1} {name[:40]}")
        paths.append(Path(folder, f"{stem}.{ending}"))
    return paths, _write_meshes(dice, paths, USUAL_PRINTING, replace=replace)
