"""Describes what the manual promises to programs. At a release, `surface.json` becomes what this prints."""

import contextlib
import inspect
import io
import json
import os
import re
import sys
import tempfile
from pathlib import Path

import click

import dicelab
from dicelab.cli import dicelab_command, main
from tests.library.public import MADE_BY_HAND

# They run in this order, in an empty folder.
COMMAND_LINES = """
shapes --fairness --sides 6
mesh d6 -o die.stl --engrave
mesh d6 -o resin.stl --engrave --resin
kit sicherman -o kit
net d6 -o net.svg
render d6 -o die.svg
roll d6 -n 60
roll d6 -n 60 --groups 3
roll d6 -n 60 --vs d8
lesson list
lesson print fair-dice -o handout.pdf
odds d6!
odds d6+bonus --for bonus=1..2
odds d6 --simulate 10
unbias table
unbias simulate d2 -n 100
unbias simulate d6 -n 100 --method quick
unbias run rolls.txt --die d6 --anyway
unbias card -o card.pdf
throw d6 -n 300 --seed 1 --save predicted.json
test rolls.txt --die predicted.json
test class.csv --all
log add Class class.csv --all
log add Blue rolls.txt --die d6
log show Blue
log list
log export Blue -o blue.csv
log undo Blue
log check
log rescue
tune cuboid --surface felt
design 2d6 --exact
load d6 --favour 6 --ball 8 -o loaded.json
set check efron
set list
set sicherman 6
set find --players 2 --sides 2
set mesh efron -o .
draw Red Green --pool bag --sides 6
draw Red Green --weights 1,2 --chances
pool bag
verify
""".strip().splitlines()

# The manual shows these members of the public classes. Any other may change.
MEMBERS = {
    "Audit": "entries ok problems",
    "Cost": "discard",
    "Die": "coloured load made probabilities provenance title with_weights",
    "DrawLog": "draw",
    "Imported": "among",
    "Judgement": "culprit_positions culprits",
    "Kit": "styled",
    "LoadedOdds": "depth predicted range rolls_to_catch shift",
    "Log": "count_new locate",
    "Logbook": "add add_by_name add_new add_values check correct create rescue",
    "Note": "offer text",
    "Odds": "at_least notes",
    "OrderReport": "objection",
    "Record": "counts judged order positions values",
    "RollSeries": "counts rolls",
    "ThrowSeries": "predicted_die",
}


def parameters(function):
    def default(parameter):
        return (
            None
            if parameter.default is parameter.empty
            else re.sub(" at 0x\\w+", "", repr(parameter.default))
        )

    return [[p.name, p.kind.name, default(p)] for p in inspect.signature(function).parameters.values()]


def described(name):
    """Return the parameters of a name such as `roll` or `Die.made`, or None if programs do not call it."""
    owner, _, member = name.partition(".")
    thing = getattr(dicelab, owner)
    if not member:
        return parameters(thing) if owner in MADE_BY_HAND or not inspect.isclass(thing) else None
    if member in inspect.get_annotations(thing):
        return None
    found = getattr(thing, member)
    return parameters(found) if inspect.isfunction(found) else None


def library():
    members = [f"{owner}.{member}" for owner, names in MEMBERS.items() for member in names.split()]
    return {name: described(name) for name in sorted([*dicelab.__all__, *members])}


def options(command, line="dicelab"):
    """For each command: every spelling of its options, with what each takes, and its arguments in order."""

    def takes(parameter):
        default = parameter.default if isinstance(parameter.default, str | int | float) else None
        choices = list(getattr(parameter.type, "choices", ()))
        is_flag = getattr(parameter, "is_flag", False)
        return {"required": parameter.required, "flag": is_flag, "default": default, "choices": choices}

    arguments = [parameter for parameter in command.params if isinstance(parameter, click.Argument)]
    found = {
        line: {f"argument {place}": takes(argument) for place, argument in enumerate(arguments, start=1)}
        | {word: takes(p) for p in command.params if p not in arguments for word in p.opts + p.secondary_opts}
    }
    for name in command.list_commands(None) if isinstance(command, click.Group) else ():
        found |= options(command.get_command(None, name), f"{line} {name}")
    return found


def fields(document, path=""):
    """Such as `faces[].count: number`. The keys of a table of outcomes are values, and not fields."""
    if isinstance(document, list):
        return {field for item in document for field in fields(item, f"{path}[]")}
    if isinstance(document, dict):
        named = ((key if key.isidentifier() else "*", value) for key, value in document.items())
        return {field for key, value in named for field in fields(value, f"{path}.{key}")}
    kind = {str: "text", bool: "truth", int: "number", float: "number"}.get(type(document))
    return {path, f"{path}: {kind}"} if kind else {path}


def output_of(words, home):
    os.environ["DICELAB_HOME"] = str(Path(home).resolve())
    with contextlib.redirect_stdout(io.StringIO()) as printed, contextlib.suppress(SystemExit):
        main([*words, "--json"])
    return json.loads(printed.getvalue())


def joint_outputs():
    start = output_of(["joint", "start", "Red", "Green", "--as", "Red"], "red")
    joined = output_of(["joint", "join", start["terms"], "--as", "Green"], "green")
    yield from {"joint start": start, "joint join": joined}.items()
    yield "joint add", output_of(["joint", "add", joined["commitment"]], "red")
    output_of(["joint", "add", start["commitment"]], "green")
    pinned = [output_of(["joint", "pin"], home) for home in ("red", "green")]
    yield "joint pin", pinned[0]
    outputs = [output_of(["joint", "reveal", pinned[0]["fingerprint"]], home) for home in ("red", "green")]
    yield "joint reveal", outputs[0]
    output_of(["joint", "add", outputs[1]["reveal"]], "red")
    yield "joint show", output_of(["joint", "show", "--id", start["id"]], "red")
    yield "joint void", output_of(["joint", "void", "--id", start["id"]], "green")


def json_fields(folder):
    with contextlib.chdir(folder):
        Path("rolls.txt").write_text("\n".join(sorted(str(n * n // 7 % 6 + 1) for n in range(400))))
        rows = (f"{n * n // 7 % 6 + 1},{n * n // 11 % 6 + 1}" for n in range(60))
        Path("class.csv").write_text("\n".join(["Red,Green", *rows]))
        outputs = {line: output_of(line.split(), "home") for line in COMMAND_LINES} | dict(joint_outputs())
    return {line: sorted(fields(output)) for line, output in outputs.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        parts = {"library": library(), "commands": options(dicelab_command), "json": json_fields(scratch)}
    rows = []
    for part, entries in parts.items():
        lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
        rows.append(f'"{part}": {{\n{lines}\n}}')
    sys.stdout.write("{\n" + ",\n".join(rows) + "\n}\n")
