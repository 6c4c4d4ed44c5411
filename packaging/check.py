"""Runs what is shipped outside the checkout: `check.py wheel sdist git app`, or any of those."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import google_crc32c
from openpyxl import Workbook
from PIL import Image, ImageOps

ROOT = Path(__file__).resolve().parent.parent
APP = ROOT / "dist/dicelab"
_START_SECONDS = 60
_MOST_APP_BYTES = 420_000_000
_LOGO = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
<circle cx="12" cy="12" r="9" fill="none" stroke="black" stroke-width="4"/></svg>"""


def install(source: str, folder: Path) -> list[str]:
    """Beside this environment's packages, and ahead of its editable dicelab."""
    if source == "git":
        what = f"git+{ROOT.as_uri()}"
    else:
        build = [sys.executable, "-m", "hatchling", "build", "--target", source, "--directory", str(folder)]
        subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
        what = str(next(folder.glob("dicelab-*")))
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.check_call(
        [sys.executable, "-m", "pip", "install", *options, "--target", str(folder / "site"), what]
    )
    for part in ("resources/sets.json", "docs/how-to.md", "py.typed"):
        require((folder / "site/dicelab" / part).exists(), f"{part} is missing")
    return [str(folder / "site/bin/dicelab")]


def require(condition: object, fault: str) -> None:
    if not condition:
        sys.exit(f"Failed: {fault}.")


@dataclass
class Program:
    command: list[str]
    folder: Path

    @property
    def environment(self) -> dict[str, str]:
        places = {"DICELAB_HOME": "home", "PYTHONPATH": "site", "XDG_CACHE_HOME": "cache"}
        inside = {name: str(self.folder / place) for name, place in places.items()}
        return os.environ | inside | {"QT_QPA_PLATFORM": "offscreen"}

    def run(self, line: str) -> str:
        command = [*self.command, *line.split()]
        return subprocess.check_output(command, cwd=self.folder, env=self.environment, encoding="utf-8")

    def ask(self, line: str) -> Any:
        return json.loads(self.run(f"{line} --json"))


def check_throws(program: Program) -> None:
    require(program.ask("mesh d20 -o d20.3mf --engrave")["engraving"], "nothing was engraved")
    require(len(program.ask("throw d20.3mf -n 50")["faces"]) == 20, "the mesh lost faces")


def check_kit(program: Program) -> None:
    """Each kind of logo takes a library of its own."""
    (program.folder / "logo.svg").write_text(_LOGO, encoding="utf-8")
    ImageOps.expand(Image.new("L", (40, 40)), 10, "white").save(program.folder / "logo.jpg")
    files = program.ask("kit rpg -o kit --mark 20=logo.svg --mark 19=logo.jpg --mark 12=★")["files"]
    require(len(files) == 7 and all((program.folder / file).exists() for file in files), "the kit lacks dice")


def check_workbook(program: Program) -> None:
    book = Workbook()
    for row in ["Roll", *range(1, 7), *range(1, 7)]:
        book.worksheets[0].append([row])
    # A far cell brings in the second library that reads workbooks.
    book.worksheets[0]["CQ1048576"] = "note"
    book.save(program.folder / "rolls.xlsx")
    require(program.ask("test rolls.xlsx --die d6 --report report.pdf")["n"] == 12, "the workbook lost rolls")
    require((program.folder / "report.pdf").read_bytes().startswith(b"%PDF"), "the report is no PDF")


def check_world(program: Program) -> None:
    """Read a Foundry world with one message, which takes the LevelDB reader and its compiled checksum."""

    def as_log(write: bytes) -> bytes:
        crc = google_crc32c.value(b"\1" + write)
        return struct.pack("<IHB", ((crc >> 15 | crc << 17) + 0xA282EAD8) % 2**32, len(write), 1) + write

    message = b'{"_id": "a", "rolls": [{"faces": 20, "results": [{"result": 7}]}]}'
    batch = struct.pack("<QIB12pB", 1, 1, 1, b"!messages!a", len(message)) + message
    (chat := program.folder / "messages").mkdir()
    (chat / "CURRENT").write_bytes(b"MANIFEST-000002\n")
    (chat / "MANIFEST-000002").write_bytes(as_log(b"\2\3"))
    (chat / "000003.log").write_bytes(as_log(batch))
    require(program.ask("test messages")["n"] == 1, "the Foundry world lost its roll")


def check_numbers(program: Program) -> None:
    program.run("roll d6 -n 600 --weights 1,1,1,1,1,2 --plot chart.png")
    require((program.folder / "chart.png").read_bytes().startswith(b"\x89PNG"), "the chart is no PNG")
    require(program.ask("odds 4d6kh3")["mean"] == "15869/1296", "the odds are wrong")
    require(len(program.ask("odds 30000d2kh1")["outcomes"]) == 2, "the second process gave no odds")
    require(program.ask("odds output [highest 3 of 4d6]")["mean"] == "15869/1296", "AnyDice did not run")
    require("Зоя" in program.run("draw Red Зоя"), "a name was lost")
    require(program.ask("verify")["entries"] == 1, "the draw was not logged")


def check_window(program: Program) -> None:
    """The window saves its settings a moment after it has opened on a die."""
    settings, errors = program.folder / "home/settings.json", program.folder / "home/errors.log"
    with subprocess.Popen([*program.command, "d12"], cwd=program.folder, env=program.environment) as window:
        deadline = time.monotonic() + _START_SECONDS
        while not settings.exists() and window.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        window.terminate()
    require(settings.exists() and not errors.read_text(), "the window did not start")


def exercise(program: Program, is_frozen: bool) -> None:
    """Only freezing can break the compiling of the physics. That takes longest, so the rest run beside it."""
    checks = [check_kit, check_workbook, check_world, check_numbers, check_window]
    if is_frozen:
        checks.insert(0, check_throws)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda check: check(program), checks))


def built_app() -> list[str]:
    for text in ("GPL-3.0.txt", "LGPL-3.0.txt"):
        require((APP / "_internal/licences/pyside6-essentials" / text).exists(), f"Qt's {text} is missing")
    size = sum(path.lstat().st_size for path in APP.rglob("*"))
    require(size <= _MOST_APP_BYTES, f"the app has grown to {size:,} bytes, past {_MOST_APP_BYTES:,}")
    return [str(APP / ("dicelab-cli.exe" if sys.platform == "win32" else "dicelab"))]


def main(sources: list[str]) -> None:
    for source in sources:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            is_app = source == "app"
            exercise(Program(built_app() if is_app else install(source, folder), folder), is_app)
        print(f"The {source} works.")


if __name__ == "__main__":
    main(sys.argv[1:])
