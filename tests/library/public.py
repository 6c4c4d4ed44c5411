"""Everything public, and a good call for each, from which the tests vary one argument at a time."""

import dataclasses
import enum
import inspect
import typing
from functools import cache, cached_property
from pathlib import Path

from PIL import Image

import dicelab
from dicelab.odds.program import Program
from dicelab.physics.surfaces import SURFACES

PUBLIC = {name: getattr(dicelab, name) for name in dicelab.__all__}
CLASSES = {name: thing for name, thing in PUBLIC.items() if inspect.isclass(thing)}
# Programs make these. The other classes are results, which functions make.
MADE_BY_HAND = [
    "Adjustment",
    "DiceSet",
    "Die",
    "DrawLog",
    "JointDraws",
    "Kit",
    "Label",
    "Load",
    "Logbook",
    "Logo",
    "Making",
    "Page",
    "Printing",
    "Record",
    "Surface",
]
CHAT = "\n".join(f"@Player {number}\nResult: 2d20 (3, 9) + 1d6 (2)\nTotal: 14" for number in range(60))
FUNCTIONS = [name for name in PUBLIC if name not in CLASSES]


def hints(function):
    import trimesh

    # Some are imported only for type checkers.
    return typing.get_type_hints(function, localns=CLASSES | {"trimesh": trimesh, "Program": Program})


def named_in(hint):
    inside = typing.get_args(hint) if not isinstance(hint, list) else hint
    return {kind for part in inside for kind in named_in(part)} if inside else {hint} if hint != [] else set()


def methods(cls):
    return [
        name
        for name in vars(cls)
        if name[0] != "_" and inspect.isroutine(getattr(cls, name, None)) and callable(getattr(cls, name))
    ]


def signatures(thing):
    """A function's, or those of a class's constructor, methods and properties."""
    if not inspect.isclass(thing):
        return [hints(thing)]
    members = [member for name, member in vars(thing).items() if name[0] != "_"]
    getters = [
        m.fget if isinstance(m, property) else m.func
        for m in members
        if isinstance(m, property | cached_property)
    ]
    own = [thing.__init__] if inspect.isfunction(thing.__init__) else []
    return list(map(hints, [thing, *own, *getters, *(getattr(thing, name) for name in methods(thing))]))


def good_arguments(name):
    """For a function, a constructor or a `Class.method`. It may write files into the current folder."""
    owner, _, method = name.partition(".")
    thing = getattr(PUBLIC[owner], method) if method else PUBLIC[owner]
    d6, rolled = dicelab.get_die("d6"), dicelab.record("d6", [1, 2, 3, 6])
    usual = {
        "attacker": "d6", "bounce": 0.3, "changes": "round=0.1", "counts": [3] * 6, "defender": "d6",
        "dice_set": "sicherman", "kit": dicelab.Kit(["d4"]),
        "die": d6, "die_id": 1, "draw_id": "0" * 32, "expression": "d6 + 1",
        "face": 0, "folder": ".", "friction": 0.3, "index": 0, "judgement": dicelab.judge([5, 5]),
        "labels": d6.labels, "mark": "1", "n": 3, "name": "Blue", "names": ["Red", "Green"], "net": "d4",
        "numbering": "pips", "odds": "d6", "other": d6, "path": "out.svg", "players": 2, "pool": "bag",
        "predicted": d6, "record": rolled, "position": 0, "rolls": [1, 2], "series": dicelab.roll(d6, 5),
        "shape": "cube", "sides": 2, "text": token(), "value": 1, "values": [1, 2], "weights": [1] * 6,
        "making": d6.making,
    }  # fmt: skip
    if name in ("read_rolls", "read_all_rolls"):
        dicelab.save_rolls(rolled, "in.csv")
    if name in ("read_luck", "save_luck_table"):
        Path("chat.txt").write_text(CHAT)
        usual["luck"] = dicelab.read_luck("chat.txt")
    if name in ("open_mesh", "mesh_die", "save_mesh_faces"):
        dicelab.save_mesh(d6, "in.stl")
    if name == "read_logo":
        Image.new("1", (4, 4)).save("in.png")
    special = {
        "Logo": {"outline": "M0 0 9 0 0 9Z"},
        "adjusted": {"adjustment": dicelab.Adjustment(1.1)},
        "read_logo": {"path": "in.png"},
        "DiceSet": {"dice": [[1, 4], [2, 3]]},
        "DiceSet.of_cells": {"cells": [["1"], ["2"]]},
        "Kit": {"dice": ["d4"]},
        "get_kit": {"name": "rpg"},
        "save_kit_meshes": {"replace": True},
        "save_kit_plate": {"path": "out.3mf"},
        "save_set_meshes": {"replace": True},
        "Logbook.read": {"die": "Blue"},
        "design": {"wanted": "2d6", "exact": True},
        "anydice_outputs": {"program": "output d6"},
        "AnyDiceOutput.short_name": {"longest": 20},
        "get_die": {"name": "d6"},
        "get_set": {"name": "efron"},
        "Load": {"ball": 8},
        "Die.with_load": {"load": dicelab.Load(6, 8)},
        "loaded": {"ball": 8},
        "loaded_for": {"share": 0.19},
        "loaded_odds": {"die": d6.with_load(dicelab.Load(6, 8))},
        "shaved": {"millimetres": 1},
        "measured_die": {"spans": [16, 16, 17]},
        "open_mesh": {"path": "in.stl"},
        "mesh_die": {"mesh": "in.stl", "numbers": [1, 2, 3, 4, 5, 6]},
        "save_mesh_faces": {"mesh": "in.stl"},
        "race_methods": {"rolls": 20},
        "roll_groups": {"groups": 2},
        "save_dot_plot": {"groups": dicelab.roll_groups(d6, 2, 5)},
        "read_all_rolls": {"path": "in.csv", "die": d6},
        "read_luck": {"path": "chat.txt"},
        "read_rolls": {"path": "in.csv", "die": d6},
        "save_mesh": {"path": "out.stl"},
        "save_sweep_chart": {"sweeps": dicelab.sweep_odds("n d6", "n", [1, 2])},
        "simulate_von_neumann": {"rolls": 20},
        "sweep_grid": {"expression": "n d6 + b", "over": {"n": [1, 2], "b": [0, 1]}},
        "sweep_odds": {"expression": "n d6", "name": "n", "over": [1, 2]},
        "throw_measured": {"spans": [16, 16, 17], "n": 3},
        "tune": {"die": dicelab.get_die("cuboid")},
    }.get(name, {})
    parameters = inspect.signature(thing).parameters.values()
    needed = [
        p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]
    return {name: usual[name] for name in needed if name in usual} | special


@cache
def token():
    return dicelab.JointDraw.joined(dicelab.Terms.new(["Red", "Green"]), "Red").terms_token


def large_results():
    """One of each public class, as large as is quick to make."""
    d = dicelab
    die = d.get_die("d120").with_weights(range(1000, 1120))
    run, names = d.roll(die, 5000, seed=1), [f"Player {number}" for number in range(100)]
    rolled, book, log = d.record(die, run.rolls), d.Logbook("large.sqlite"), d.DrawLog("large.jsonl")
    d.save_rolls(rolled, "large.csv")
    entry, draws = log.draw(names, sides=1000, pool="bag"), d.JointDraws(log)
    draw = draws.join(log.terms(names, pool="bag"), names[0])
    secrets = dict.fromkeys(names, draw.secret)
    done = dataclasses.replace(draw, pinned=b"1", has_compared=True, reveals=secrets)
    judged, body, logged = rolled.judged(), d.die_body(die), book.create(die, rolled)
    race, trials = d.race_methods(die, 1000, seed=1), d.simulate_von_neumann(die, 1000, seed=1)
    odds, balance, wide = d.exact_odds("100d6"), d.tie_rules("30d6", "30d6", 50), d.DiceSet(["d120"] * 20)
    point = d.Point(1.0, 100, 30)
    tuning = d.Tuning(d.get_die("cuboid"), SURFACES["felt"], "z", 1, 1.0, 0.9, 1.1, (point,) * 30)
    Path("chat.txt").write_text(CHAT)
    results = [
        *(luck := d.read_luck("chat.txt"), luck.players[0]),
        *(die, die.labels[0], die.making, run, run.test, rolled, rolled.progress(), rolled.order()),
        *(rolled.order().checks[0], judged, judged.planned_look, d.table_effects(judged)[0]),
        *(d.read_rolls("large.csv", die), book, logged, logged.last_entry, book.listings()[0], book.rescue()),
        *(log, entry, log.pool("bag"), d.verify_log(log.path), draws, draw, draw.terms, draw.terms.pool),
        *(d.verify_log(log.path, entry.text).draws[0], d.Dealing(size=2)),
        *(done.outcome, d.place_chances(range(1, 41)), body, body.mass, body.places[0], d.Surface(0.3, 0.3)),
        *(d.throw(body, 3, seed=1), tuning, point),
        *(race, race.lanes[2], trials, trials.latest[0], trials.cost, d.Speed.of_rolls(2)),
        *(d.unbias_record(rolled), odds, odds.distribution, d.roll_expression("100d6", 1000, seed=1)),
        *(balance, balance.contests[50], d.ways_to_order(4)[1], wide, d.duels(wide), d.seating("go-first-5")),
        *(d.find_sets(3, 6, None), d.sicherman_pairs(64)[0], d.real_dice()[0], d.catalogue()[-1], d.Page()),
        d.sweep_grid("n d6 + b", {"n": [1, 2], "b": [0, 1]}),
        *(d.sweep_odds("n d6", "n", range(1, 41)), d.exact_odds("2d6r<2").notes[0]),
        *(d.Adjustment(1.1), d.Logo("wedge", "M0 0 9 0 0 9Z" * 1000)),
        *(glyph := d.KeptGlyph("1", "M0 0 9 0 0 9Z" * 1000, 9), d.KeptFont("a.ttf", None, (glyph,) * 99)),
        *(d.get_kit("rpg"), d.Printing()),
        *(d.design("2d10", exact=True), d.throw_measured("d6", [15, 16, 17], 300, seed=1)),
        *(
            load := d.Load(120, 8),
            d.LoadedOdds(die.with_load(load).with_weights(die.weights), {"table": 0.01}),
        ),
        d.anydice_outputs("output [explode 20d6]")[0],
        d.roll_groups(die, 100, 60, seed=1),
        *(d.die_facts(die), d.die_net("d20"), d.save_mesh("d6", "large.stl", engrave=True)),
    ]
    return {type(result).__name__: result for result in results}


def is_value(cls):
    return not issubclass(cls, enum.Enum | Exception)
