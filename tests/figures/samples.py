"""A sample of every kind of figure. A new kind needs one line in `SAMPLES`."""

from dataclasses import replace
from functools import cache

import numpy as np

from dicelab import (
    Record,
    die_body,
    die_mesh,
    die_net,
    duels,
    exact_odds,
    get_die,
    get_set,
    place_chances,
    race_methods,
    roll,
    roll_expression,
    roll_groups,
    seating,
    simulate_von_neumann,
    sweep_grid,
    sweep_odds,
    throw,
    tie_rules,
)
from dicelab.core.die import Load
from dicelab.draws.announcements import Dealing
from dicelab.fairness.luck import luck_table
from dicelab.fairness.record import class_of
from dicelab.figures.comparison import outcomes_grid, real_histogram, real_plot, sum_chances
from dicelab.figures.die.opened_mesh import CHOSEN, FaceSheet, mesh_faces
from dicelab.figures.die.picture import DicePair, DiePicture
from dicelab.figures.die.throw_scene import Framing, ThrowScene
from dicelab.figures.die.tray import Toss, Tray
from dicelab.figures.draws import Board, PoolPicture, TeamBoard, seeding_grid
from dicelab.figures.flat_die import WeightedDie, bias_picture
from dicelab.figures.luck import LuckPicture
from dicelab.figures.making import KitPicture, NetSheet, on_the_bed
from dicelab.figures.odds import distribution_chart, odds_picture
from dicelab.figures.questions import without_answer
from dicelab.figures.rolls import as_question, class_plot, convergence, dot_plot, group_histogram, histogram
from dicelab.figures.sets import (
    Arrows,
    balance_chart,
    duel_grid,
    duel_outcomes,
    hands_tray,
    place_grid,
    score_chart,
    sum_grid,
    sums_chart,
)
from dicelab.figures.sweeps import shaded_table, sweep_chart
from dicelab.figures.throws import (
    comparison_chart,
    design_chart,
    measured_chart,
    odds_of_throws,
    tuning_chart,
    wanted_chart,
)
from dicelab.figures.trials import AcceptedOrders, Lanes, Reorderings, TrialShares, TrialTable
from dicelab.figures.unbias import (
    CoinSquare,
    LookupCard,
    cost_chart,
    input_histogram,
    output_histogram,
)
from dicelab.figures.verdicts import (
    VerdictReport,
    evidence_chart,
    face_chart,
    rolled_chart,
)
from dicelab.library.design import as_target, design
from dicelab.library.physics import measured_die
from dicelab.odds.worksheet.shares import Shares, Swept, View
from dicelab.physics.models import comparing, studies
from dicelab.physics.rigid import mesh_body
from dicelab.physics.surfaces import SURFACES
from dicelab.physics.throwing import film_of
from dicelab.physics.tuning import tuning
from dicelab.sets.duels import Match
from dicelab.sets.sicherman import standard_pair
from dicelab.shapes.dice import shape_of
from dicelab.shapes.kits import rpg_kit
from dicelab.shapes.lessons import Proof, Scene, lessons_for
from dicelab.store.meshes import USUAL_PRINTING, printable
from dicelab.unbias.cost import SPEEDS, yield_table

D6 = get_die("d6")
LOADED = D6.with_weights("1,1,1,1,1,2")
RECORD = Record(D6, np.random.default_rng(1).choice([1, 2, 3, 4, 5, 6, 6], 600).tolist())
TABLE = SURFACES["table"]


def lesson(name, title, progress=1):
    (found,) = (one for one in lessons_for(shape_of(get_die(name))) if one.title == title)
    return DiePicture(get_die(name), scene=found.scene(progress))


def throw_scene(progress):
    framing = Framing(film_of(die_body(D6), TABLE, 1, 0))
    first, last = framing.first_frame, len(framing.film.centres) - 1
    return ThrowScene(framing, round(first + progress * (last - first)), "seed 1")


@cache
def opened_d4():
    mesh = die_mesh(get_die("d4"), engrave=True)
    return mesh_faces(mesh_body("mine.stl", np.array(mesh.vertices), np.array(mesh.faces)))


def early_tuning():
    return next(state for state in tuning(get_die("prism:sides=5"), TABLE) if len(state.points) >= 3)


@cache
def trials():
    return simulate_von_neumann(LOADED, 20_000, seed=1)


@cache
def race():
    return race_methods(LOADED, 2000, seed=1)


def costs():
    *fair, current = yield_table(LOADED)
    return cost_chart(fair, current, SPEEDS[0])


def worksheet():
    series = roll(LOADED, 60, seed=42)
    return as_question(histogram(series), series, "60 rolls")


def rounds(hands):
    match = Match(hands, 1)
    match.advance(200)
    return match.snapshot()


def arrows(name):
    found = duels(get_set(name))
    return Arrows(found, found.circles[0])


def bed_of(die):
    return on_the_bed(die, printable(die, USUAL_PRINTING))


SAMPLES = {
    "faces of a mesh": lambda: FaceSheet(opened_d4()),
    "opened mesh": lambda: opened_d4().picture({0: CHOSEN}, opened_d4().view_of(0)),
    "weighted die": lambda: DiePicture(LOADED, show_weights=True),
    "see-through die": lambda: DiePicture(get_die("d20"), zoom=2, see_through=True),
    "loaded die": lambda: DiePicture(D6.with_load(Load(6, 8)), see_through=True),
    "rounded die": lambda: DiePicture(get_die("d4:round=0.3")),
    "symmetry axes": lambda: lesson("d8", "Symmetry axes"),
    "mirror planes": lambda: lesson("d8", "3 mirror planes"),
    "two dice": lambda: DicePair(DiePicture(get_die("d10")), get_die("bipyramid:faces=10")),
    "a move": lambda: DiePicture(D6, scene=Scene(move=Proof(D6).move(0, 1), progress=0.4)),
    "dual": lambda: lesson("d6", "The dual"),
    "twist": lambda: lesson("d10", "The twist"),
    "standing on an end": lambda: lesson("crystal", "Standing on an end"),
    "net": lambda: NetSheet(die_net(get_die("d12"), fill_page=True)),
    "histogram": lambda: histogram(roll(LOADED, 600, seed=42)),
    "histogram of sums": lambda: histogram(roll(LOADED, 600, seed=42, dice=30), shares=True),
    "worksheet": worksheet,
    "convergence": lambda: convergence(roll(LOADED, 600, seed=42), 6),
    "running mean": lambda: convergence(roll(D6, 600, seed=42), None),
    "tray": lambda: Tray(Toss(get_die("d20"), (20, 3, 11)), "34"),
    "two dice's histogram": lambda: histogram(roll(LOADED, 600, seed=42, vs=D6)),
    "unlike dice's histogram": lambda: histogram(roll("d12", 600, seed=42, vs=D6, vs_dice=2)),
    "two dice's long run": lambda: convergence(roll(LOADED, 600, seed=42, vs=D6), 6),
    "two dice's groups": lambda: dot_plot(roll_groups(LOADED, 30, 60, seed=1, vs=D6), 6, picked=3),
    "ways to a sum": lambda: outcomes_grid(roll(LOADED, 0, dice=2), "Loaded 2d6", 7),
    "chances of sums": lambda: sum_chances(roll(LOADED, 0, dice=2), "Loaded 2d6"),
    "dot plot": lambda: dot_plot(roll_groups(LOADED, 30, 60, seed=1), 6, picked=3),
    "numbered bars": lambda: replace(
        group_histogram(roll_groups(LOADED, 3, 60, seed=1), 0), labels_bars=True
    ),
    "square": lambda: CoinSquare(get_die("disc").with_weights("1,4")),
    "odds and a sample": lambda: odds_picture([exact_odds("4d6kh3")], roll_expression("4d6kh3", 500, seed=1)),
    "odds compared": lambda: distribution_chart(
        [Shares.of(exact_odds(text), place=place) for place, text in enumerate(("3d6", "d20"))],
        None,
        View.AT_LEAST,
    ),
    "odds with a target": lambda: distribution_chart([Shares.of(exact_odds("d8"))], target=6),
    "odds of words": lambda: odds_picture(
        [exact_odds("d{hit, hit, miss}"), exact_odds("d{hit, miss, crit}")]
    ),
    "yes or no": lambda: odds_picture(
        [exact_odds("d20+5 >= 15")], roll_expression("d20+5 >= 15", 500, seed=1)
    ),
    "several questions": lambda: odds_picture([exact_odds("d20+5 >= 15"), exact_odds("5d6 > 3d4")]),
    "sweep-grid": lambda: shaded_table(sweep_grid("d20+b >= ac", {"ac": range(10, 21), "b": range(6)})),
    "sweep": lambda: sweep_chart([Swept.of(sweep_odds("d20+5 >= ac", "ac", range(10, 21)))]),
    "trials": lambda: TrialShares(trials()),
    "accepted orders": lambda: AcceptedOrders(get_die("d6")),
    "every trial": lambda: TrialTable(get_die("d3")),
    "input histogram": lambda: input_histogram(trials()),
    "output histogram": lambda: output_histogram(trials(), 0),
    "cost": costs,
    "race": lambda: Lanes(race()),
    "reorderings": lambda: Reorderings("quick"),
    "card": LookupCard,
    "faces": lambda: face_chart(RECORD.judged(), "Blue"),
    "evidence": lambda: evidence_chart(RECORD.judged(), RECORD.progress(), "Blue"),
    "bias": lambda: bias_picture(RECORD, RECORD.judged()),
    "weighted die, also laid flat": lambda: WeightedDie(LOADED),
    "mesh": lambda: bed_of(rpg_kit().styled[1]),
    "kit": lambda: KitPicture(rpg_kit(), (*map(bed_of, rpg_kit().styled[:2]), *["Building…"] * 5), 1),
    "teams": lambda: TeamBoard(Dealing(size=3).dealt([f"Player {n}" for n in range(1, 17)])),
    "rolled counts": lambda: rolled_chart(RECORD.judged(), "Blue"),
    "a class": lambda: class_plot(class_of(RECORD, [RECORD] * 4), None),
    "report": lambda: VerdictReport(RECORD, 0.1),
    "die in the air": lambda: throw_scene(0.1),
    "die at rest": lambda: throw_scene(1),
    "odds of throws": lambda: odds_of_throws(throw(get_die("prism"), 200, seed=1)),
    "calipers": lambda: measured_chart(throw(measured_die("d6", "15,16,17"), 200, seed=1)),
    "wanted odds": lambda: wanted_chart(as_target("3d6")),
    "design": lambda: design_chart(design("2d4", exact=True)),
    "tuning": lambda: tuning_chart([early_tuning()]),
    "against real throws": lambda: comparison_chart([*comparing(studies()[0], TABLE, 20)][-1]),
    "cover": lambda: without_answer(Reorderings("quick")),
    "blank square": lambda: without_answer(CoinSquare(get_die("disc").with_weights("1,4"))),
    "two dice as a question": lambda: without_answer(convergence(roll(LOADED, 600, seed=42, vs=D6), 6)),
    "real dice in rows": lambda: real_plot(class_of(RECORD, [RECORD] * 4), None, 0),
    "a real die of a class": lambda: real_histogram(class_of(RECORD, [RECORD] * 4), 0),
    "luck": lambda: LuckPicture(luck_table({"Red": RECORD, "Green": Record(RECORD.die, [1, 2])}, 2)),
    "hands": lambda: hands_tray([("You", [D6, D6]), ("Me", [D6])], [(2, 5), (6,)], 1),
    "arrows": lambda: arrows("grime"),
    "duels": lambda: duel_grid(duels(get_set("efron"))),
    "places": lambda: place_grid(get_set("miwin"), seating(get_set("miwin"))),
    "sums": lambda: sum_grid("Sicherman dice", get_set("sicherman").dice, "AB"),
    "outcomes of a duel": lambda: duel_outcomes(duels(get_set("miwin")), 0, 1),
    "score": lambda: score_chart(
        duels(get_set("miwin")), [0, 2], rounds([(die,) for die in get_set("miwin").dice[::2]])
    ),
    "rolled sums": lambda: sums_chart(
        "Sicherman dice", pair := get_set("sicherman").dice, rounds([pair, standard_pair(pair)])
    ),
    "balance": lambda: balance_chart(tie_rules("2d6", "2d6")),
    "board": lambda: Board([("Zoë", 52), ("Bo", 31), ("Cy", 7)], "An example"),
    "pool": lambda: PoolPicture(20, [2, 3, 11, 17]),
    "seeding": lambda: seeding_grid(["Zoë", "Bo", "Cy"], place_chances([3, 2, 1])),
}
