"""dicelab as a library. Each name is imported when it is first used, and only drawing loads Qt.

>>> import dicelab
>>> die = dicelab.get_die("d6").with_weights("1,1,1,1,1,2")
>>> sum(dicelab.roll(die, 700, seed=1).counts)
700
>>> dicelab.von_neumann_cost(dicelab.get_die("d6")).discard
Fraction(319, 324)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from dicelab.core.die import Die as Die
    from dicelab.core.errors import DiceError as DiceError
    from dicelab.core.rolling import RollSeries as RollSeries
    from dicelab.core.rolling import roll as roll
    from dicelab.draws.chances import place_chances as place_chances
    from dicelab.draws.tokens import terms_in as terms_in
    from dicelab.fairness.effects import table_effects as table_effects
    from dicelab.fairness.record import Record as Record
    from dicelab.fairness.verdict import Judgement as Judgement
    from dicelab.fairness.verdict import judge as judge
    from dicelab.fairness.verdict import judge_prediction as judge_prediction
    from dicelab.figures.page import Page as Page
    from dicelab.figures.pictures import save_card as save_card
    from dicelab.figures.pictures import save_die_picture as save_die_picture
    from dicelab.figures.pictures import save_histogram as save_histogram
    from dicelab.figures.pictures import save_net as save_net
    from dicelab.figures.pictures import save_odds_chart as save_odds_chart
    from dicelab.figures.pictures import save_report as save_report
    from dicelab.odds.exact import Odds as Odds
    from dicelab.odds.exact import exact_odds as exact_odds
    from dicelab.odds.rolling import roll_expression as roll_expression
    from dicelab.physics.models import gibbs_odds as gibbs_odds
    from dicelab.physics.rigid import die_body as die_body
    from dicelab.physics.surfaces import Surface as Surface
    from dicelab.physics.throwing import ThrowSeries as ThrowSeries
    from dicelab.physics.throwing import throw as throw
    from dicelab.physics.tuning import tune as tune
    from dicelab.sets.balance import tie_rules as tie_rules
    from dicelab.sets.balance import ways_to_order as ways_to_order
    from dicelab.sets.dice_set import DiceSet as DiceSet
    from dicelab.sets.dice_set import preset_sets as preset_sets
    from dicelab.sets.duels import duels as duels
    from dicelab.sets.orders import seating as seating
    from dicelab.sets.search import find_sets as find_sets
    from dicelab.sets.sicherman import sicherman_pairs as sicherman_pairs
    from dicelab.shapes.bias import real_dice as real_dice
    from dicelab.shapes.dice import catalogue as catalogue
    from dicelab.shapes.dice import reshaped as reshaped
    from dicelab.shapes.facts import die_facts as die_facts
    from dicelab.shapes.fairness import fairness_of as fairness_of
    from dicelab.shapes.numbering.schemes import relabelled as relabelled
    from dicelab.shapes.numbering.schemes import renumbered as renumbered
    from dicelab.shapes.printing.mesh import die_mesh as die_mesh
    from dicelab.shapes.printing.net import die_net as die_net
    from dicelab.store.die_file import get_die as get_die
    from dicelab.store.die_file import save_die as save_die
    from dicelab.store.draw_log import DrawLog as DrawLog
    from dicelab.store.draw_log import verify_log as verify_log
    from dicelab.store.joint_draws import JointDraws as JointDraws
    from dicelab.store.logbook import Logbook as Logbook
    from dicelab.store.mesh_file import save_mesh as save_mesh
    from dicelab.store.mesh_import import open_mesh as open_mesh
    from dicelab.store.rolls.reader import read_rolls as read_rolls
    from dicelab.store.set_file import get_set as get_set
    from dicelab.store.set_file import save_set as save_set
    from dicelab.store.set_file import save_set_meshes as save_set_meshes
    from dicelab.store.tables import save_rolls as save_rolls
    from dicelab.unbias.cost import cost_table as cost_table
    from dicelab.unbias.cost import von_neumann_cost as von_neumann_cost
    from dicelab.unbias.methods import fair_results as fair_results
    from dicelab.unbias.race import race_methods as race_methods
    from dicelab.unbias.real_rolls import unbias_record as unbias_record
    from dicelab.unbias.von_neumann import simulate_von_neumann as simulate_von_neumann

_MODULES = {
    "core.die": ["Die"],
    "core.errors": ["DiceError"],
    "core.rolling": ["RollSeries", "roll"],
    "draws.chances": ["place_chances"],
    "draws.tokens": ["terms_in"],
    "fairness.effects": ["table_effects"],
    "fairness.record": ["Record"],
    "fairness.verdict": ["Judgement", "judge", "judge_prediction"],
    "figures.page": ["Page"],
    "figures.pictures": [
        "save_card",
        "save_die_picture",
        "save_histogram",
        "save_net",
        "save_odds_chart",
        "save_report",
    ],
    "odds.exact": ["Odds", "exact_odds"],
    "odds.rolling": ["roll_expression"],
    "physics.models": ["gibbs_odds"],
    "physics.rigid": ["die_body"],
    "physics.surfaces": ["Surface"],
    "physics.throwing": ["ThrowSeries", "throw"],
    "physics.tuning": ["tune"],
    "sets.balance": ["tie_rules", "ways_to_order"],
    "sets.dice_set": ["DiceSet", "preset_sets"],
    "sets.duels": ["duels"],
    "sets.orders": ["seating"],
    "sets.search": ["find_sets"],
    "sets.sicherman": ["sicherman_pairs"],
    "shapes.bias": ["real_dice"],
    "shapes.dice": ["catalogue", "reshaped"],
    "shapes.facts": ["die_facts"],
    "shapes.fairness": ["fairness_of"],
    "shapes.numbering.schemes": ["relabelled", "renumbered"],
    "shapes.printing.mesh": ["die_mesh"],
    "shapes.printing.net": ["die_net"],
    "store.die_file": ["get_die", "save_die"],
    "store.draw_log": ["DrawLog", "verify_log"],
    "store.joint_draws": ["JointDraws"],
    "store.logbook": ["Logbook"],
    "store.mesh_file": ["save_mesh"],
    "store.mesh_import": ["open_mesh"],
    "store.rolls.reader": ["read_rolls"],
    "store.set_file": ["get_set", "save_set", "save_set_meshes"],
    "store.tables": ["save_rolls"],
    "unbias.cost": ["cost_table", "von_neumann_cost"],
    "unbias.methods": ["fair_results"],
    "unbias.race": ["race_methods"],
    "unbias.real_rolls": ["unbias_record"],
    "unbias.von_neumann": ["simulate_von_neumann"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dicelab' has no attribute {name!r}")
    return getattr(import_module(f"dicelab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
