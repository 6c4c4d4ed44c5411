"""The pocket in a loaded die's mesh, and what to tell the slicer so that a print has the die's odds."""

import math

import numpy as np
import trimesh

from dicelab.core.die import Die
from dicelab.core.errors import DiceError
from dicelab.shapes.body import reading_of
from dicelab.shapes.dice import Fairness, fairness_of, shape_of
from dicelab.shapes.geometry import TOLERANCE
from dicelab.shapes.loading import WALL_MM, Seat, checked_load, seat_of
from dicelab.shapes.printing.engraving import blank_mesh
from dicelab.shapes.printing.mesh import Printing, millimetres_per_unit

# The pause stays this far under the roof at least, so that rounding cannot put it above.
_UNDER_ROOF_MM = 0.02


def printed_seat(die: Die, printing: Printing) -> Seat | None:
    """Return where the die's ball sits, if it has one, or refuse a print that would lack its mass."""
    shape_of(die).refuse_if_opened("print it as it was")
    if die.load is None:
        return None
    if printing.resin:
        flaw = "would trap resin" if die.load.is_bubble else "cannot be dropped into a resin print"
        raise DiceError(
            f"{die.load.in_words.capitalize()} {flaw}, and a cast would not have it. Print a loaded die in "
            "filament, without fins, bumpers or a blank, or take the load out."
        )
    return seat_of(checked_load(die))


def pocket_mesh(seat: Seat) -> trimesh.Trimesh:
    """Return the pocket as a solid, in the die's own axes."""
    mesh = seat.pocket().mesh
    return trimesh.Trimesh(mesh.vertices + seat.centre, mesh.faces, process=False)


def pause_at(die: Die) -> float | None:
    """Return the height above the bed at which the ball goes in, or None for a die without a ball.

    It lies between the top of the ball and the pocket's roof. So whatever the layers' height, the pocket is
    still open before the first layer above it, and that layer passes over the ball.
    """
    if die.load is None or die.load.is_bubble:
        return None
    found, seat = shape_of(die), seat_of(die)
    scale = millimetres_per_unit(found, die.making.size, blank_mesh(found).vertices)
    roof = scale * found.body.solid.offsets[seat.bed_face] + seat.centre @ seat.up + seat.pocket_radius
    return math.floor(10 * (float(roof) - _UNDER_ROOF_MM)) / 10


def assumed_infill(die: Die) -> float | None:
    """Return the infill in percent on which the die's odds rest, or None if symmetry gives them."""
    if die.load:
        return die.load.infill
    return None if fairness_of(die) is Fairness.SYMMETRY else 100.0


def infill_advice(die: Die) -> str:
    """Return the infill that the die needs, in words, or nothing if any will do."""
    if (infill := assumed_infill(die)) is None:
        return ""
    if die.load is None:
        return "Its odds assume a solid die: print it with 100% infill."
    walls = f", inside solid walls of {WALL_MM:g} mm" if infill < 100 else ""
    return f"Its odds assume PLA with {infill:g}% infill{walls}. Turn supports off inside it."


def pause_advice(die: Die) -> str:
    """Return the pause that a loaded die needs, in words."""
    if die.load is None:
        return ""
    if die.load.is_bubble:
        return "The bubble needs no pause."
    return (
        f"Pause at {pause_at(die):g} mm, before the first layer above that, and drop in "
        f"{die.load.in_words}, with a little glue."
    )


def slicer_advice(die: Die) -> str:
    return f"{infill_advice(die)} {pause_advice(die)}".strip()


def lies_wrongly(die: Die, printing: Printing) -> str:
    """Return a warning if the pocket does not open upwards as the mesh stands."""
    if printing.lay_flat or pause_at(die) is None or (up := seat_of(die).up)[2] > 1 - TOLERANCE:
        return ""
    ideal = shape_of(die).sharp.body
    results = reading_of(ideal).results
    beneath = min(results, key=lambda face: np.dot(ideal.solid.normals[face], up))
    shown = die.mark_of(die.labels[results[beneath]].value)
    return f"The pocket opens upwards, and the pause is right, only if the die lies so that it reads {shown}."
