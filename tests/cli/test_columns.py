from pathlib import Path

import pytest

from tests.importing.test_roll_sheets import lines


@pytest.mark.parametrize(
    ("command", "field"), [("test", "n"), ("log add Mine", "n"), ("unbias run --anyway", "rolls")]
)
def test_a_repeated_column_pools(run, command, field):
    Path("diary.csv").write_text("wind,red,green\n" + lines("{b},{r},{g}"))
    assert run(f"{command} diary.csv --column red --column green --json").json[field] == 48
