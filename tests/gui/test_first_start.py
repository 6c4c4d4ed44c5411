"""What the very first start waits for, in a process of its own."""

import json
import subprocess
import sys

WATCHED_START = """
import json, multiprocessing, os, sys, threading
from dicelab.cli import main
from dicelab.gui.tabs.shapes import gallery
from dicelab.gui.widgets.die_view import DieView

seen, paint, thumbnail = {}, DieView.paintEvent, gallery.thumbnail

def note_import(event, arguments):
    if event == "import" and arguments[0] in ("trimesh", "scipy"):
        seen[arguments[0]] = ["die" in seen, threading.current_thread().name]

def painted(self, event):
    paint(self, event)
    seen.setdefault("die", len(multiprocessing.active_children()))

def drawn(die, *size):
    if die.is_coin:
        print(json.dumps(seen | {"coin": len(multiprocessing.active_children())}), flush=True)
        os._exit(0)
    return thumbnail(die, *size)

sys.addaudithook(note_import)
DieView.paintEvent, gallery.thumbnail = painted, drawn
main([])
"""


def test_the_first_die_is_painted_before_the_slow_imports_and_the_compiling():
    seen = json.loads(subprocess.check_output([sys.executable, "-c", WATCHED_START], timeout=300))
    assert seen["scipy"] == seen["trimesh"] == [True, "dicelab job"]
    # These are the numbers of other processes as each was drawn.
    assert (seen["die"], seen["coin"]) == (0, 1)
