"""The set-up script's dealings with the system. CI runs the rest of it for real."""

import io
import runpy
from pathlib import Path

import pytest

START = runpy.run_path(str(Path(__file__).parents[1] / "packaging/start.py"))


@pytest.fixture
def system(monkeypatch):
    """A Debian that records commands in place of running them."""
    commands = []

    def become(user, answer=""):
        terminal = io.StringIO(answer)
        terminal.isatty = lambda: True
        monkeypatch.setattr("sys.stdin", terminal)
        monkeypatch.setattr("os.geteuid", lambda: user, raising=False)
        monkeypatch.setattr("shutil.which", lambda name: name)
        monkeypatch.setattr("subprocess.call", lambda command, **_: commands.append(command))
        return commands

    return become


@pytest.mark.parametrize(("user", "answer", "first_word"), [(0, "", "env"), (1000, "y\n", "sudo")])
def test_packages_are_installed_by_root_or_with_consent(system, user, answer, first_word):
    commands = system(user, answer)
    START["install_system_packages"](["libegl1"])
    assert (commands[-1][0], commands[-1][-1]) == (first_word, "libegl1")


def test_nothing_is_installed_without_consent(system):
    commands = system(1000, "\n")
    with pytest.raises(SystemExit, match="apt-get install libegl1"):
        START["install_system_packages"](["libegl1"])
    assert commands == []
