"""Runs what is shipped outside the checkout: `check.py wheel sdist git app`, or any of those."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_START_SECONDS = 60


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


def exercise(program: list[str], folder: Path) -> None:
    home = folder / "home"
    places = {"DICELAB_HOME": home, "PYTHONPATH": folder / "site", "XDG_CACHE_HOME": folder / "cache"}
    environment = (
        os.environ | {name: str(place) for name, place in places.items()} | {"QT_QPA_PLATFORM": "offscreen"}
    )

    def run(line: str) -> str:
        return subprocess.check_output([*program, *line.split()], cwd=folder, env=environment, text=True)

    run("roll d6 -n 600 --weights 1,1,1,1,1,2 --plot chart.png")
    require((folder / "chart.png").read_bytes().startswith(b"\x89PNG"), "the chart is no PNG")
    require(json.loads(run("mesh d20 -o d20.3mf --engrave --json"))["engraving"], "nothing was engraved")
    require(len(json.loads(run("throw d20.3mf -n 50 --json"))["faces"]) == 20, "the mesh lost faces")
    require(json.loads(run("odds 4d6kh3 --json"))["mean"] == "15869/1296", "the odds are wrong")
    run("draw Red Green")
    require(json.loads(run("verify --json"))["entries"] == 1, "the draw was not logged")
    # The window saves its settings a moment after it has opened on a die.
    with subprocess.Popen([*program, "d12"], cwd=folder, env=environment) as window:
        deadline = time.monotonic() + _START_SECONDS
        while not (home / "settings.json").exists() and window.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        window.terminate()
    require(
        (home / "settings.json").exists() and not (home / "errors.log").exists(), "the window did not start"
    )


def main(sources: list[str]) -> None:
    for source in sources:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            exercise(
                [str(ROOT / "dist/dicelab/dicelab")] if source == "app" else install(source, folder), folder
            )
        print(f"The {source} works.")


if __name__ == "__main__":
    main(sys.argv[1:])
