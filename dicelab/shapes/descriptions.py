"""A die and its faces in plain sentences."""

from dicelab.core.die import Die
from dicelab.core.text import chance
from dicelab.shapes.dice import shape_of
from dicelab.shapes.facts import die_facts


def describe_die(die: Die) -> str:
    facts = die_facts(die)
    shape = f"{facts.faces} faces, each {'an' if facts.face_shape[0] in 'aeiou' else 'a'} {facts.face_shape}"
    if die.sides < facts.faces:
        shape += (
            f", with each value on {facts.faces // die.sides} of them"
            if len(set(die.fair_weights)) == 1
            else ""
        )
    return f"{shape}: fair by symmetry" + ("." if die.is_fair else f", but this one is {die.provenance}.")


def describe_face(die: Die, face: int) -> str:
    value = die.labels[face].value
    opposite = shape_of(die).solid.opposites[face]
    across = "no face opposite" if opposite is None else f"opposite {die.labels[opposite].value}"
    copies = sum(label.value == value for label in die.labels)
    shared = f" (on {copies} faces)" if copies > 1 else ""
    return f"Value {value}{shared} · {across} · probability {chance(die.probability_of(value))}"
