import itertools
import random
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest

from dicelab import DiceError, anydice_outputs, design, exact_odds, roll_expression, sweep_odds
from dicelab.core import limits
from dicelab.odds.program import AnyDiceProgram, parse
from dicelab.odds.worksheet.settings import examples


@pytest.mark.parametrize(
    "text",
    [
        "output 3d6",
        "\n output d6",
        "output d{1,2}",
        "output(2d6)",
        "output -d6",
        "output ! 5",
        "output [highest of d6 and d8]",
        "output #{1,2}",
        "X: 2d6 output X",
        "\\ Attacks \\\noutput d20",
        'set "explode depth" to 3\noutput [explode d6]',
        "function: twice N:n { result: 2 * N } output [twice d6]",
        "loop N over {1..3} { output Nd6 }",
        "if 1 { output 2 }",
    ],
)
def test_a_program_is_recognised(text):
    assert isinstance(parse(text), AnyDiceProgram)


@pytest.mark.parametrize(
    "text",
    [
        "let output = 2; output d6",
        "d20 + 5 # output 3d6",
        "d20 + # output 3d6",
        "d6 [output 1]",
        'd{"output 1", "function: f"}',
        "output + 2",
        "output - d6",
        "output # of the mine",
        "if d6 > 3 then d{1,2} else 0 # output 1",
        *(rule.text for example in examples() for rule in example.rules),
    ],
)
def test_dicelabs_own_text_is_never_taken_for_one(text):
    assert not isinstance(parse(text), AnyDiceProgram)


def test_a_name_called_output_keeps_its_value():
    assert exact_odds("output d6", values={"output": 2}).mean == 7
    assert parse("output d6 + bonus", values={"output": 2}).missing == ("bonus",)


def test_another_dialect_offers_to_read_it_as_anydice():
    assert [note.dialect for note in parse("output 3d6", dialect="roll20").problem.notes] == ["anydice"]


def test_random_pools_agree_with_enumeration():
    chance = random.Random(29)
    cases = [(chance.randint(2, 4), chance.randint(2, 6), chance.randint(1, 2)) for _ in range(20)]
    program = "\n".join(f"output [highest {kept} of {count}d{sides}]" for count, sides, kept in cases)
    for output, (count, sides, kept) in zip(anydice_outputs(program), cases, strict=True):
        throws = itertools.product(range(1, sides + 1), repeat=count)
        ways = Counter(sum(sorted(throw)[-kept:]) for throw in throws)
        assert output.outcomes == {total: Fraction(n, sides**count) for total, n in ways.items()}


def test_long_fractions_stay_exact_whatever_the_program_sets():
    odds = exact_odds('set "dyceum: calculation precision" to "low"\noutput 120d6 + 0')
    assert odds.outcomes[121] == Fraction(120, 6**120)


def test_outputs_keep_their_names_and_may_be_empty():
    first, twin, empty = anydice_outputs('output d4 named "a" output d6 named "a" output d{} named "“none”"')
    assert [(one.name, one.title) for one in (first, twin)] == [("a", "a"), ("a", "a (output 2)")]
    assert (empty.name, empty.outcomes, empty.mean, empty.spread) == ("“none”", {}, None, None)
    for use in (lambda: empty.at_least(1), lambda: design(empty, exact=True)):
        with pytest.raises(DiceError, match="is empty"):
            use()


def test_a_name_spells_out_plain_dice():
    assert exact_odds('A: 2d6 B: 1d8 C: d{1,5} output A named "[A], [B], [C]"').name == "2d6, d8, d{?}"


def test_a_result_is_called_cut_short_only_if_more_depth_changes_it():
    outputs = anydice_outputs("""
        function: burst N:n { if N = 6 { result: 6 + [burst d6] } result: N }
        function: reroll N:n { if N = 1 { result: [reroll d6] } result: N }
        function: down N:n { if N = 0 { result: 0 } result: [down N - 1] }
        X: [explode d6]
        output X + 1 named "explode"
        output X >= 100 named "explode"
        output X > 4 named ""
        output [lowest of X and 10] named ""
        output 3d6 named ""
        output [burst d6] named "function"
        output [down 50] named "function"
        output [down 5] named ""
        output [reroll d6] named ""
        X: d6
        output X named ""
    """)
    words = {
        "explode": "cut short by AnyDice's explode depth of 2",
        "function": "cut short by AnyDice's maximum function depth of 10",
        "": "",
    }
    assert [output.cut_short for output in outputs] == [words[output.name] for output in outputs]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\noutput 1 +\n  Y", r"Undefined variable: 'Y'\. In line 4"),
        ("output 1\noutput 2 $ 3", r"does not expect “\$” here\. In line 2"),
        ("function: f D:d {\n if D { result: 1 }\n}\noutput [f d6]", r"a die as .* In line 2"),
        ("output 1\noutput [best of 3]", r"no function “\[best of …\]”\. In line 2"),
        ('output 1\noutput 2 named "a', r"never closed\. In line 2"),
        ('\nset "depth" to 1', r"Unknown setting: 'depth'\. In line 2"),
        ("X: 1", "has no output"),
        ("output 10^16", "has a result beyond"),
        ("https://anydice.com/program/1a2b", "paste the program"),
        ("output 1" + " " * limits.MAX_ANYDICE_LENGTH, "at most 50,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_line(text, message):
    with pytest.raises(DiceError, match=message):
        anydice_outputs(text)


def test_a_long_program_is_recognised_and_run():
    assert exact_odds("X: 0\n" + "X: X + 1\n" * 2000 + "output X").mean == 2000


def test_a_program_is_stopped_at_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ODDS_BYTES", 150_000_000)
    with pytest.raises(DiceError, match="over 150 MB of memory"):
        exact_odds("output #{1..20000000}")
    monkeypatch.setattr(limits, "MAX_ANYDICE_SECONDS", 1)
    with pytest.raises(DiceError, match="was stopped after"):
        exact_odds("loop A over {1..99999} { loop B over {1..99999} { X: A } } output X")


def test_what_cannot_be_done_with_a_program_is_refused_plainly():
    with pytest.raises(DiceError, match="cannot be rolled or simulated"):
        roll_expression("output d6", 10)
    with pytest.raises(DiceError, match="cannot be swept"):
        sweep_odds("output Nd6", "n", [1, 2])
    with pytest.raises(DiceError, match="Pick one"):
        design("output d6 output d8", exact=True)


def test_the_interpreter_loads_nothing_that_could_fetch():
    script = (
        "import sys; from dicelab.odds.anydice_interpreter import results_of; results_of('output d6');"
        "print([name for name in ('dyceum.anydice.fetch', 'urllib.request') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
