from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from dicelab import Record
from dicelab.fairness.luck import luck_table
from dicelab.importing.rolls import RollReader
from dicelab.importing.sheets.choices import Choices, UnclearError
from tests.importing.tabletop.samples import archive, drawn, roll20_roll, roll20_term, said, saved_page


def tilted(generator, sides, rolls, tilt=0.0):
    odds = np.exp(tilt * np.linspace(-1, 1, sides))
    return (generator.choice(sides, rolls, p=odds / odds.sum()) + 1).tolist()


def log_of(rolls, sides=20):
    messages = (roll20_roll(roll20_term(sides, *own), who=who) for who, own in rolls.items())
    return saved_page({f"-M{at}": message for at, message in enumerate(messages)})


def table_of(rolls, sides=20):
    return RollReader(log_of(rolls, sides)).luck(Choices(), 0.1)


def test_the_numbers_and_that_one_bad_roll_does_not_make_the_unluckiest():
    red = [1, 1, 20, 4, 6, 3, 9, 2, 8, 6]
    table = table_of({"Green": [1, 2, 1], "Red": red, "Blue": [20, 15]})
    assert table.texts[0] == ("Red", "10", "6.00", "1 (0.5)", "2 (0.5)", "Nothing suspicious so far")
    assert table.players[0].luck == pytest.approx((6 - 10.5) / stats.randint(1, 21).std() * 10**0.5)
    assert [player.name for player in table.players] == ["Red", "Green", "Blue"]
    assert table.headline == (
        "Of those with 10 rolls or more, Red is the unluckiest, with an average of 6.00 in 10 rolls. "
        "Fair dice can do that."
    )


@pytest.mark.parametrize(
    ("rolls", "opening"),
    [
        ({"Red": [3], "Green": [3], "Blue": [9]}, "Red and Green tie as the unluckiest."),
        ({"Red": [12], "Green": [19]}, "Nobody rolled below average. Red is the least lucky"),
        ({"": [3, 4]}, "Everyone rolled an average of 3.50 in 2 rolls. Fair dice can do that."),
    ],
)
def test_the_headline_names_nobody_wrongly(rolls, opening):
    assert table_of(rolls).headline.startswith(opening)


@pytest.mark.parametrize("sides", [2, 6, 20, 100])
def test_each_row_agrees_with_the_verdict_on_that_players_die(sides):
    generator = np.random.default_rng(sides)
    tilts = np.linspace(-0.8, 0.8, 12)
    reader = RollReader(
        log_of({f"P{at}": tilted(generator, sides, 300, t) for at, t in enumerate(tilts)}, sides)
    )
    table = reader.luck(Choices(), 0.1)
    for player in table.players:
        alone = reader.read(Choices(player=player.name))
        judged = replace(alone.record.judged(), among=alone.among)
        assert player.is_more_than_luck == (judged.verdict == "biased")
        assert (player.answer == "Rolls low") == (judged.tendency == "low")
    assert {player.is_more_than_luck for player in table.players} == {True, False}
    assert "more than luck" in table.headline


def test_the_unluckiest_has_the_worst_mean_whatever_its_cause():
    leaning = [round(40 * np.exp(-0.04 * face)) for face in range(20)]
    tallies = {"Red": leaning, "Green": [200] + [20] * 19}
    table = luck_table({name: Record("d20", tally=own) for name, own in tallies.items()}, 2)
    assert [player.answer for player in table.players] == ["Favours the 1", "Rolls low"]
    assert table.headline.startswith("Green is the unluckiest, with an average of 7.55 in 580 rolls.")


def test_fair_tables_of_many_players_seldom_accuse_anyone():
    generator, accusing = np.random.default_rng(0), 0
    for _ in range(40):
        counts = generator.multinomial(200, [0.05] * 20, 20).tolist()
        table = luck_table({f"P{at}": Record("d20", tally=own) for at, own in enumerate(counts)}, 20)
        accusing += any(player.is_more_than_luck for player in table.players)
    assert accusing <= 2


def test_a_log_that_is_largely_unread_gets_no_answer_until_asked_for():
    unread = said('<span class="inlinerollresult" title="Rolling 1d20+2 = 17">17</span>', by="Red")
    reader = RollReader(archive(*[unread] * 200, *[said(drawn("d20", ["d20", 4]), by="Green")] * 10))
    for reading in (reader.read, reader.read_all, lambda choices: reader.luck(choices, 0.1)):
        with pytest.raises(UnclearError, match=r"only 10 of its 210 dice.*--skip-text"):
            reading(Choices())
    assert "without 200 that could not be read" in reader.luck(Choices(skip_text=True), 0.1).caption
