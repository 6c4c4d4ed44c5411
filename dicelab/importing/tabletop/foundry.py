"""Foundry's rolls: in a world's folder, in an exported chat log, and in the CSV of its Dice Stats module.

From version 11, a world has a LevelDB database with the JSON of each message. Before, `messages.db` had a
line for each message, and another for each edit or deletion. A message's dice are those in its rolls, and any
that only its text shows. In the export, a roll is a line such as `1d20 + 2 = 17 + 2 = 19`. Dice Stats has a
row of counts for each size of die.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from dicelab.core import limits
from dicelab.core.errors import FileError, cause_of, quoted
from dicelab.core.text import counted
from dicelab.importing.tabletop.log import (
    LABEL,
    OPENING,
    Finding,
    Gathering,
    HtmlScanner,
    LeftOut,
    Reason,
    RolledTerm,
    Speaker,
    TabletopLog,
    Watch,
    check_size,
    dice_in,
    from_json,
    is_known_size,
    left_out_note,
    lines_of,
    no_dice,
    size_in,
    term,
    text_in,
    unwatched,
    whole,
)
from dicelab.store.files import PathLike, decode, display_name, read_bytes

_MESSAGES_DB = "a Foundry messages.db"
_WITHOUT_NUMBERS = ("fatedie", "coin")
# These hold subtotals, or copies of dice that are elsewhere in the roll.
_NOT_THROWS = ("results", "options", "data")
_ROLL_ATTRIBUTES = ("data-roll", "data-roll-data")
_MESSAGE_FIELDS = {"roll", "rolls", "content", "speaker", "$$deleted"}
_FORMULA_IN_HTML = re.compile(r'class="dice-formula"[^<>]*>([^<>]*)')
_LINES_TRIED = 20
_MESSAGES_A_STEP = 1000

_WORLD = "a Foundry world"
_LEVELDB_FILE = re.compile(r"CURRENT|LOCK|LOG(?:\.old)?|MANIFEST-\d+|\d{6,}\.(?:log|ldb)")

_EXPORT = "a Foundry chat export"
# It is digested once for each die, which would take quadratic time over a line of any length.
_LONGEST_IDENTITY = 300
_RULE = re.compile(r"-{10,}")
# The date and time are in the form of the GM's country.
_EXPORT_HEADING = re.compile(
    r"\[(?=[^\]]{0,40}\d{4})(?P<time>[^\]]{0,40}\d[:.]\d\d[^\]]{0,20})\] ?(?P<name>.*)"
)
_DICE = re.compile(r"(?<![\w.])(\d{0,9})d(?:(\d{1,9})|[fc](?![a-z])|\(|%)", re.I)
_ONE_DIE = re.compile(r"1?d([0-9]{1,9})", re.I)
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_ARITHMETIC = re.compile(r"[-+*/%\d\s.,()]+")

_DICE_STATS = "a Foundry Dice Stats file"
# A spreadsheet that saves it again may add quotes, or use another separator.
_STATS_HEADING = re.compile(r'\s*"?Die Type"?(?P<separator>[,;\t]) ?"?1"?[,;\t][\d",;\t ]*[\r\n]+"?D\d', re.I)
_COUNTED_SIZE = re.compile(r"d([0-9]{1,9})", re.I)


def _die_in_json(die: dict[str, Any]) -> Finding:
    # Before version 0.7, a die had rolls in place of results.
    results = die.get("results") or die.get("rolls")
    shown = [
        result.get("result", result.get("roll")) if isinstance(result, dict) else result
        for result in (results if isinstance(results, list) else [])
    ]
    if text_in(die.get("class")).lower() in _WITHOUT_NUMBERS:
        return LeftOut(Reason.NO_NUMBERS, len(shown))
    faces = die.get("faces")
    return term(whole(faces.get("total") if isinstance(faces, dict) else faces), shown)


def _dice_in_json(rolls: Any) -> Iterator[Finding]:
    """Yield the dice, which nest in pools, brackets, functions and the terms that game systems add."""
    waiting = [rolls]
    while waiting:
        part = waiting.pop()
        if isinstance(part, str) and part.startswith('{"'):
            waiting.append(from_json(part))
        elif isinstance(part, list):
            waiting += reversed(part)
        elif isinstance(part, dict) and "faces" in part:
            yield _die_in_json(part)
            # Either may itself have been rolled.
            waiting += [part["faces"], part.get("number")]
        elif isinstance(part, dict):
            waiting += [value for name, value in reversed(part.items()) if name not in _NOT_THROWS]


class _Content:
    """This listens to a message's HTML, for the dice in its tooltips and its inline rolls."""

    def __init__(self) -> None:
        self.drawn: list[tuple[int | None, bool, list[str]]] = []
        """Each run of like dice has their size, whether they have numbers, and what they show."""
        self.inline: list[Finding] = []
        self._is_in_die = self._is_in_run = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not attributes:
            return
        for name in _ROLL_ATTRIBUTES:
            if roll := attributes.get(name):
                self.inline += _dice_in_json(from_json(roll if roll.startswith("{") else unquote(roll)))
        if tag != "li" or "roll" not in (classes := attributes.get("class", "").lower().split()):
            return
        sides = size_in(classes)
        has_numbers = not any(name in classes for name in _WITHOUT_NUMBERS)
        if sides is None and has_numbers and "die" not in classes:
            return
        if not (self._is_in_run and self.drawn[-1][:2] == (sides, has_numbers)):
            self.drawn.append((sides, has_numbers, []))
        self.drawn[-1][2].append("")
        self._is_in_die = self._is_in_run = True

    def end(self, tag: str) -> None:
        if tag == "li":
            self._is_in_die = False
        elif not self._is_in_die:
            self._is_in_run = False

    def data(self, text: str) -> None:
        if self._is_in_die:
            self.drawn[-1][2][-1] += text

    def close(self) -> None:
        self._is_in_die = self._is_in_run = False


def _beyond(known: list[Finding], shown: list[Finding]) -> list[Finding]:
    """Return what a message's text adds to the dice that are known, which it mostly repeats."""
    if not known or not shown:
        return shown
    known_dice, shown_dice = Counter(dice_in(known)), Counter(dice_in(shown))
    disputed = {sides for sides, _ in known_dice - shown_dice}
    return [
        LeftOut(Reason.CONTRADICTED, times) if sides in disputed else RolledTerm(sides, (value,) * times)
        for (sides, value), times in (shown_dice - known_dice).items()
    ]


def _has_dice(found: Finding) -> bool:
    return bool(found.values if isinstance(found, RolledTerm) else found.dice)


class _MessageReader:
    """This finds the dice of messages. `unreadable` counts the rolls that were not JSON."""

    def __init__(self) -> None:
        self.unreadable = 0
        self._content = _Content()
        self._scanner = HtmlScanner(self._content)

    def _rolls(self, message: dict[str, Any]) -> list[Any]:
        # A world that was migrated may have the same roll in both.
        given = message.get("rolls") or message.get("roll") or []
        return [
            from_json(roll) if isinstance(roll, str) else roll
            for roll in (given if isinstance(given, list) else [given])
            if roll
        ]

    def dice(self, message: dict[str, Any]) -> list[Finding]:
        rolls = self._rolls(message)
        given = list(_dice_in_json(rolls))
        findings = list(filter(_has_dice, given))
        self.unreadable += rolls.count(None)
        html, content = text_in(message.get("content")), self._content
        if "<li" in html or "data-roll" in html:
            content.drawn, content.inline = [], []
            self._scanner.scan(html)
            drawn = [
                term(sides, shown) if has_numbers else LeftOut(Reason.NO_NUMBERS, len(shown))
                for sides, has_numbers, shown in content.drawn
            ]
            findings += _beyond(findings, drawn)
            findings += _beyond(findings, list(filter(_has_dice, content.inline)))
        if not (given or findings or None in rolls):
            formulas = [text_in(roll.get("formula")) for roll in rolls if isinstance(roll, dict)]
            formulas = formulas or (_FORMULA_IN_HTML.findall(html) if "dice-total" in html else [])
            findings += (found for formula in formulas for found in _left_out(formula, Reason.UNREAD))
        return findings


class _Message(NamedTuple):
    time: int | None
    speaker: Speaker
    findings: list[Finding]


def is_messages(text: str) -> bool:
    rows = map(from_json, islice(lines_of(text), _LINES_TRIED))
    return any(isinstance(row, dict) and "_id" in row and _MESSAGE_FIELDS & row.keys() for row in rows)


def _speaker(row: dict[str, Any], users: Mapping[str, str]) -> Speaker:
    """Return who spoke: the user, if `users` has a name for that id, or else the character or the id."""
    user, speaker = text_in(row.get("author")) or text_in(row.get("user")), row.get("speaker")
    alias = text_in(speaker.get("alias")).strip() if isinstance(speaker, dict) else ""
    return Speaker(users.get(user) or alias or user, user)


def _edited(old: _Message, new: _Message) -> _Message:
    if not new.findings:
        return old
    replaced = (Counter(dice_in(old.findings)) - Counter(dice_in(new.findings))).total()
    replaced += sum(f.dice for f in old.findings if isinstance(f, LeftOut) and f.reason == Reason.REPLACED)
    findings = [*new.findings, LeftOut(Reason.REPLACED, replaced)] if replaced else new.findings
    return _Message(old.time or new.time, new.speaker, findings)


def _gather(gathering: Gathering, messages: dict[str, _Message], unreadable: int, watch: Watch) -> None:
    """Add the messages, oldest first, which is the last fifth of the work."""
    order = list(messages)
    # When Foundry tidies the file, it sorts the lines by their random ids.
    if all(message.time is not None for message in messages.values()):
        order.sort(key=lambda message_id: messages[message_id].time or 0)
    for number, message_id in enumerate(order):
        if number % _MESSAGES_A_STEP == 0:
            watch(0.8 + 0.2 * number / len(order))
        gathering.add(f"foundry {message_id}", messages[message_id].speaker, messages[message_id].findings)
    gathering.add_unread(unreadable)


def read_messages(text: str, watch: Watch, users: Mapping[str, str] | None = None) -> TabletopLog:
    reader, gathering = _MessageReader(), Gathering(_MESSAGES_DB)
    messages: dict[str, _Message] = {}
    deleted, damaged_lines = set(), 0
    for line in filter(None, lines_of(text, lambda share: watch(0.8 * share))):
        row = from_json(line)
        if not isinstance(row, dict) or not (message_id := text_in(row.get("_id"))):
            damaged_lines += not (isinstance(row, dict) and any(name.startswith("$$index") for name in row))
        elif row.get("$$deleted"):
            deleted.add(message_id)
        else:
            message = _Message(whole(row.get("timestamp")), _speaker(row, users or {}), reader.dice(row))
            if message_id in messages:
                messages[message_id] = _edited(messages[message_id], message)
            elif message.findings:
                messages[message_id] = message

    _gather(gathering, messages, reader.unreadable, watch)
    # To leave these out would let the deleting of bad rolls pass for luck.
    if thrown := sum(len(dice_in(messages[message_id].findings)) for message_id in deleted & messages.keys()):
        gathering.notes.append(f"Counted {counted(thrown, 'die', 'dice')} from messages that were deleted.")
    if damaged_lines:
        gathering.notes.append(f"Left out {counted(damaged_lines, 'damaged line')}.")
    return gathering.finished()


def _is_leveldb(folder: Path) -> bool:
    return (folder / "CURRENT").is_file() or any(folder.glob("MANIFEST-*")) or any(folder.glob("*.ldb"))


def chat_of_world(path: PathLike) -> Path | None:
    """Return the chat of a world's folder, or of a part of it. Other folders are refused."""
    try:
        given = Path(path)
        if not given.is_dir() and not (given.name == "world.json" and given.is_file()):
            is_part = _LEVELDB_FILE.fullmatch(given.name) and given.is_file() and _is_leveldb(given.parent)
            return given.parent.resolve() if is_part else None
        folder = (given if given.is_dir() else given.parent).resolve()
        # A world that was migrated may still have its old messages.db, which has stood still since.
        chats = [
            chat for chat in (folder / "data/messages", folder / "messages", folder) if _is_leveldb(chat)
        ]
        chats += [chat for chat in (folder / "data/messages.db", folder / "messages.db") if chat.is_file()]
    except (OSError, ValueError) as error:
        raise FileError(f"Cannot read {display_name(path)}: {cause_of(error)}.") from error
    if not chats:
        raise FileError(
            f"Cannot read {display_name(path)}: the folder has no Foundry chat. Choose a file of rolls, or "
            "one world's folder, which has data/messages in it."
        )
    return chats[0]


def _text_of(path: Path) -> str:
    return decode(read_bytes(path, limits.MAX_ROLL_FILE_BYTES))


def _user_names(data: Path) -> dict[str, str]:
    """Return the name of each user's id. Nothing else about a user is kept."""
    from dicelab.importing.tabletop.leveldb import read_database

    rows = []
    if _is_leveldb(data / "users"):
        users = read_database(data / "users", b"!users!", from_json, unwatched)
        rows = users.deleted + users.current
    elif (data / "users.db").is_file():
        rows = list(map(from_json, lines_of(_text_of(data / "users.db"))))
    named = (row for row in rows if isinstance(row, dict) and row.get("_id") and row.get("name"))
    return {text_in(row["_id"]): text_in(row["name"]).strip() for row in named}


def _read_leveldb(chat: Path, watch: Watch, users: Mapping[str, str]) -> TabletopLog:
    from dicelab.importing.tabletop.leveldb import read_database

    reader, gathering = _MessageReader(), Gathering(_WORLD)

    def parse(value: bytes) -> tuple[str, _Message, int] | None:
        """Return a message's id, the message, and how many of its rolls are unreadable."""
        row, reader.unreadable = from_json(value), 0
        if not isinstance(row, dict) or not (message_id := text_in(row.get("_id"))):
            return None
        message = _Message(whole(row.get("timestamp")), _speaker(row, users), reader.dice(row))
        return message_id, message, reader.unreadable

    current, deleted, notes = read_database(chat, b"!messages!", parse, lambda share: watch(0.8 * share))
    if not current:
        raise FileError(" ".join(["It is a LevelDB database with no messages of a Foundry chat.", *notes]))
    sound = list(filter(None, current))
    messages = {message_id: message for message_id, message, _ in sound if message.findings}
    _gather(
        gathering, messages, len(current) - len(sound) + sum(unreadable for *_, unreadable in sound), watch
    )
    if thrown := sum(len(dice_in(message.findings)) for _, message, _ in filter(None, deleted)):
        notes.append(f"Left out {counted(thrown, 'die', 'dice')} from messages that were deleted.")
    gathering.notes += notes
    return gathering.finished()


def read_world(chat: Path, watch: Watch = unwatched) -> TabletopLog:
    """Return the dice of the chat that `chat_of_world` found, by the world's users where it has them."""
    try:
        users, notes = _user_names(chat.parent), []
    except FileError:
        users, notes = {}, ["The world's users cannot be read, so players go by their characters or ids."]
    log = _read_leveldb(chat, watch, users) if chat.is_dir() else read_messages(_text_of(chat), watch, users)
    watch(1.0)
    return replace(log, notes=(*log.notes, *notes))


def _parts(expression: str) -> list[str]:
    """Return the expression's terms with the operators between them. What is in brackets stays whole."""
    parts, start, depth, is_after_term = [], 0, 0, False
    for at, character in enumerate(expression):
        if character in "+-*/" and depth == 0 and is_after_term:
            parts += [expression[start:at].strip(), character]
            start, is_after_term = at + 1, False
        elif character not in "+- ":
            depth += (character in "({") - (character in ")}")
            is_after_term = True
    return [*parts, expression[start:].strip()]


def _left_out(formula: str, reason: Reason = Reason.ONLY_TOTAL) -> list[Finding]:
    return [LeftOut(reason, int(count or 1), whole(sides)) for count, sides in _DICE.findall(formula)]


def _dice_in_line(line: str) -> list[Finding]:
    if line.count(" = ") < 2:
        return []
    formula, result, total = line.rsplit(" = ", 2)
    formula = LABEL.sub("", formula)
    if not (_NUMBER.fullmatch(total.strip()) and _ARITHMETIC.fullmatch(result)):
        return []
    written, shown = _parts(formula), _parts(result)
    if written[1::2] != shown[1::2]:
        return _left_out(formula)
    pairs = list(zip(written[::2], shown[::2], strict=True))
    if any(whole(part) not in (None, whole(number)) for part, number in pairs):
        return _left_out(formula)
    findings: list[Finding] = []
    for part, number in pairs:
        findings += [term(int(die[1]), [number])] if (die := _ONE_DIE.fullmatch(part)) else _left_out(part)
    return findings


def is_export(text: str) -> bool:
    lines = [line for line in lines_of(text[:OPENING]) if line]
    headings = [at for at, line in enumerate(lines) if _EXPORT_HEADING.fullmatch(line)]
    if any(at and _RULE.fullmatch(lines[at - 1]) for at in headings):
        # Someone's own notes may have dated parts too, and in them nothing but rolls.
        has_words = any(line[0].isalpha() and at - 1 in headings for at, line in enumerate(lines[:200]))
        return has_words or any(_dice_in_line(line) for line in lines) or " = " in text
    return headings == [0] and any(_dice_in_line(line) for line in lines)


def read_export(text: str, watch: Watch) -> TabletopLog:
    gathering, time, name, is_between = Gathering(_EXPORT), "", "", True
    # One second may see the same roll twice.
    repeats: Counter[str] = Counter()
    for line in filter(None, lines_of(text, watch)):
        if _RULE.fullmatch(line):
            is_between = True
            continue
        if is_between and (heading := _EXPORT_HEADING.fullmatch(line)):
            # Browsers differ in the kind of space before PM.
            time, name = " ".join(heading["time"].split()), heading["name"]
        elif findings := _dice_in_line(line):
            roll = f"foundry [{time}] {name} {line}"[:_LONGEST_IDENTITY]
            if time:
                gathering.add(f"{roll} {repeats[roll]}", Speaker(name), findings)
                repeats[roll] += 1
            else:
                gathering.add_by_look("", Speaker(), findings)
        is_between = False
    return gathering.finished()


def is_counts(text: str) -> bool:
    return _STATS_HEADING.match(text[:OPENING]) is not None


def _counts(cells: list[str], sides: int, line: int) -> tuple[int, ...]:
    while cells and (not cells[-1] or (len(cells) > sides and cells[-1] == "0")):
        cells.pop()
    if len(cells) != sides:
        raise FileError(f"A d{sides} needs {sides} counts, and line {line:,} has {len(cells):,}.")
    if wrong := [cell for cell in cells if whole(cell) is None]:
        raise FileError(f"Line {line:,} holds {quoted(wrong[0])}, which cannot be a count.")
    return tuple(map(int, cells))


def read_counts(text: str, watch: Watch) -> TabletopLog:
    heading = _STATS_HEADING.match(text[:OPENING])
    assert heading
    rows = csv.reader(lines_of(text, watch), delimiter=heading["separator"])
    tallies: dict[int, tuple[int, ...]] = {}
    try:
        filled = (cells for cells in ([cell.strip() for cell in row] for row in rows) if any(cells))
        next(filled)
        for name, *cells in filled:
            if not (size := _COUNTED_SIZE.fullmatch(name)):
                raise FileError(
                    f"Line {rows.line_num:,} begins with {quoted(name)}, which is no size of die."
                )
            if (sides := int(size[1])) in tallies:
                raise FileError(f"Line {rows.line_num:,} is a second row of counts for the d{sides}.")
            tallies[sides] = _counts(cells, sides, rows.line_num)
    except csv.Error as error:
        raise FileError(f"It is {_DICE_STATS}, but line {rows.line_num:,} is damaged.") from error
    check_size(sum(map(sum, tallies.values())))
    odd = sum(sum(counts) for sides, counts in tallies.items() if not is_known_size(sides))
    notes = (left_out_note(Reason.ODD_SIZE, odd),) if odd else ()
    tallies = {sides: counts for sides, counts in tallies.items() if is_known_size(sides) and any(counts)}
    if not tallies:
        raise no_dice(_DICE_STATS, notes)
    return TabletopLog(_DICE_STATS, notes, _tallies=tallies)
