"""Other people's readers of 3MF, run as programs. Their tests skip without them, except in CI."""

import json
import os
import re
import shutil
import subprocess
from collections import defaultdict

import numpy as np
import pytest

# Cura's library comes from Debian, for the system's Python.
_SYSTEM_PYTHON = "/usr/bin/python3"
_READ_AS_CURA = """
import array, json, sys, zipfile
try:
    import Savitar
except ImportError:
    sys.exit(77)

def told(node):
    corners = array.array("f", node.getMeshData().getFlatVerticesAsBytes()).tolist()
    settings = {key: entry.value for key, entry in node.getSettings().items()}
    return [node.getName(), settings, corners, [told(child) for child in node.getChildren()]]

scene = Savitar.ThreeMFParser().parse(zipfile.ZipFile(sys.argv[1]).read("3D/3dmodel.model"))
print(json.dumps([told(node) for node in scene.getSceneNodes()]))
"""
_NO_SAVITAR = 77


def _require(is_installed, package):
    if not is_installed:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{package} is not installed.")


def read_as_cura(path):
    """Return the name, the settings, the corners and the children of each node that Cura's library finds."""
    _require(shutil.which(_SYSTEM_PYTHON), "python3-savitar")
    done = subprocess.run([_SYSTEM_PYTHON, "-I", "-c", _READ_AS_CURA, path], capture_output=True, check=False)
    _require(done.returncode != _NO_SAVITAR, "python3-savitar")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def _prusa_slicer(path, *options):
    _require(shutil.which("prusa-slicer"), "prusa-slicer")
    command = ["prusa-slicer", "--datadir", path.parent / "slicer", *options, path]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def prusa_objects(path):
    """Return the measures that PrusaSlicer gives of each object, such as `size_x` and `volume`."""
    reports = _prusa_slicer(path, "--info").split(f"[{path.name}]")[1:]
    return [{key: float(n) for key, n in re.findall(r"(\w+) = +(-?[\d.]+)", report)} for report in reports]


def sliced(path, *options):
    """Return the lines that PrusaSlicer lays down on the bed, by the layer's height and then by the tool."""
    gcode = path.with_suffix(".gcode")
    _prusa_slicer(path, "-g", "--skirts", "0", *options, "-o", gcode)
    layers, place, tool = defaultdict(lambda: defaultdict(list)), (0, 0), 0
    for line in gcode.read_text().splitlines():
        if line.startswith(";Z:"):
            height = float(line[3:])
        elif change := re.match(r"T(\d)", line):
            tool = int(change[1])
        elif move := re.match(r"G1 X([\d.]+) Y([\d.]+)( E)?", line):
            start, place = place, (float(move[1]), float(move[2]))
            if move[3]:
                layers[height][tool].append((start, place))
    return {z: {tool: np.array(lines) for tool, lines in tools.items()} for z, tools in layers.items()}
