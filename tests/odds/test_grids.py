import json
from fractions import Fraction
from itertools import product

import pytest
from click.testing import CliRunner

from dicelab import DiceError, sweep_grid
from dicelab.cli import dicelab_command
from dicelab.figures.sweeps import grid_finding, shaded_table
from dicelab.odds import program

BOTH = ("d20 + b >= a", "--for", "a=10..12", "--for", "b=1..2")


def run(*words):
    return CliRunner().invoke(dicelab_command, ["odds", *words], catch_exceptions=False).output


def test_each_cell_has_the_odds_of_its_own_pair():
    grid = sweep_grid("count(n d6, >= t) >= 2", {"N": range(1, 5), "t": [6, 4]})
    for (n, t), odds in grid.odds.items():
        ways = sum(sum(face >= t for face in roll) >= 2 for roll in product(range(1, 7), repeat=n))
        assert odds.chance == Fraction(ways, 6**n)
    assert (len(grid.odds), grid.tables["Chance"][1]) == (8, [Fraction(1, 36), Fraction(1, 4)])


def test_words_have_a_table_each_even_if_some_cells_lack_them():
    grid = sweep_grid('if d4 + b > a then "hit" else "miss"', {"a": [2, 9], "b": [0, 2]})
    assert grid.tables == {
        "Chance of “hit”": [[Fraction(1, 2), 1], [0, 0]],
        "Chance of “miss”": [[Fraction(1, 2), 0], [1, 1]],
    }


def test_the_figure_shades_by_size_and_exports_the_table(qapp):
    grid = sweep_grid("n d6 - b", {"n": [1, 2], "b": [0, 10]})
    figure = shaded_table(grid)
    assert figure.table() == [("n (down), b (across)", 0, 10), (1, 3.5, -6.5), (2, 7, -3)]
    assert figure.shades.ravel().argsort().tolist() == [1, 3, 0, 2]
    assert figure.without_answer().table()[1] == (1, "", "")
    assert grid_finding(grid, "It", "Mean").endswith("(n 1, b 10) to 7 (n 2, b 0).")


def test_all_cells_share_one_deadline(monkeypatch):
    made, deadline = [], program.Deadline
    monkeypatch.setattr(program, "Deadline", lambda: made.append(deadline()) or made[-1])
    sweep_grid("a d6 + b", {"a": [1, 2, 3], "b": [1, 2]})
    assert len(made) == 1


@pytest.mark.parametrize(
    ("over", "cause"),
    [
        ({"a": [1], "A": [2]}, "two different names"),
        ({"a": [1], "b": [1], "c": [1]}, "two different names"),
        ({"a": [1], "c": [1], "C": [1]}, "two different names"),
        ({"a": range(40), "b": range(40)}, "1,000 cells, not 1,600"),
        ({"a": range(10**12), "b": [1]}, "1 to 200 values"),
        ({"a": [1], "b": []}, "1 to 200 values"),
    ],
)
def test_a_grid_that_cannot_be_is_refused(over, cause):
    with pytest.raises(DiceError, match=cause):
        sweep_grid("d6 + a + b", over)


def test_the_command_prints_draws_and_lists_the_grid(tmp_path, qapp):
    cells = json.loads(run(*BOTH, "--json", "--plot", str(tmp_path / "grid.svg")))["grid"]
    assert [cell["values"] for cell in cells] == [{"a": a, "b": b} for a in (10, 11, 12) for b in (1, 2)]
    assert (cells[0]["outcomes"], cells[0]["mean"]) == ({"0": "2/5", "1": "3/5"}, "3/5")
    assert "by a and b" in (tmp_path / "grid.svg").read_text()
    assert ["12", "50%", "55%"] in [line.split() for line in run(*BOTH).splitlines()]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((*BOTH, "--for", "c=1..2"), "At most two names"),
        (("d6 + a", "--for", "a=1..2", "--for", "A=3..4"), "“a” is swept twice"),
        (("d6 + a", "--for", "a=1..2", "--for", "b=3..4"), "does not use the name “b”"),
        (("die", "--die", "d6", "--die=d8"), "--die is given more than once"),
        (("die", "--die", "d2", "--weights", "1,2", "--weights", "2,1"), "--weights is given more"),
        (("d6", "--dialect", "avrae", "--dialect", "roll20"), "--dialect is given more"),
        (("d6", "--simulate", "5", "--simulate", "6"), "--simulate is given more"),
        (("d6", "--simulate", "5", "--seed", "1", "--seed", "2"), "--seed is given more"),
        (("d6", "--plot", "a.svg", "--plot", "b.svg"), "--plot is given more"),
    ],
)
def test_no_option_is_silently_replaced(words, cause):
    with pytest.raises(DiceError, match=cause):
        run(*words)


def test_a_cell_never_rounds_a_chance_to_none_or_to_certainty(qapp):
    figure = shaded_table(sweep_grid("d10000 <= a + b", {"a": [0], "b": [0, 1, 1250, 9999, 10000]}))
    assert [figure.texts(0, column)[0].split() for column in range(5)] == [
        ["0%", "0%"],
        ["<0.1%", "<1%"],
        ["12.5%", "13%"],
        [">99.9%", ">99%"],
        ["100%", "100%"],
    ]


def test_a_game_is_swept_and_numbers_among_words_have_their_table():
    ruin = 'let x = a; until x == 0 or x == b do set x = x + d{-1, 1} end; if x == 0 then "ruin" else x'
    tables = sweep_grid(ruin, {"a": [1, 2], "b": [3, 5]}).tables
    assert list(tables) == ["Chance of “ruin”", "Chance of a number"]
    assert tables["Chance of a number"] == [[Fraction(a, b) for b in (3, 5)] for a in (1, 2)]
