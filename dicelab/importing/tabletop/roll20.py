"""Roll20's rolls: in its chat archive, and in the script of a saved page.

The numbers that the archive shows are matched to the dice in their formula, which alone says what they mean.
A saved page's HTML repeats the dice of its script, and is not read.
"""

import base64
import html
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from dicelab.core.errors import FileError
from dicelab.importing.tabletop.log import (
    LABEL,
    Finding,
    Gathering,
    HtmlScanner,
    LeftOut,
    Reason,
    RolledTerm,
    Speaker,
    TabletopLog,
    Watch,
    from_json,
    size_in,
    term,
    text_in,
    time_of_day,
    whole,
)

_DICE = re.compile(
    r"(?<![\w.])(?P<count>\d{0,9})(?:t(?=\[)|d(?P<sides>\d{1,9}|f|%|(?=\()))"
    r"(?P<modifiers>[a-z!<>=\d]*)",
    re.I,
)
_FATE_CLASS = 6

_ARCHIVE = "a Roll20 chat archive"
_ARCHIVE_SIGNS = ("didroll", "inlinerollresult", "textchat", "rt-formula")
_WHISPER = re.compile(r"\((To|From) (.*)\)", re.S)
_NOT_SHOWN = ("script", "style", "template")
# lxml looks through all open tags for each stray closing one, which would take quadratic time.
_DEEPEST = 5000
_INLINE_DIE = "basicdiceroll"
_SHEET_ROLL = "rt-formula__evaluated-string"
_TITLE = re.compile(r"(?:^|[>\s])Rolling ")
_TAG = re.compile(r"</?[a-z][^<>]*>")
_INNERMOST = re.compile(r"\(([^()]*)\)")
_RESULT_CLASS = re.compile(
    r"\brolled\b|roll[-_]*result|dic?e[-_]*(?:total|result|roll)|total__value|rt-formula"
)
_TEMPLATE = "sheet-rolltemplate-"
# A roll is compared with so many before it in its message.
_LOOK_BACK = 12
_TOO_RARE_FOR_CHANCE = 1e-3

_PAGE = "a saved Roll20 page"
# In Base64, JSON that opens with "[" begins with W, and with "{" begins with e.
_MESSAGES = re.compile(r"""var\s{1,9}msgdata\s{0,9}=\s{0,9}["']([We][A-Za-z0-9+/=\r\n]{7,})""")
_Batch = dict[str, msgspec.Raw]
_MESSAGES_A_STEP = 200
_EXPRESSION = re.compile(r"'(?:expression|formula)': '([^']*)")


class _FormulaTerm(NamedTuple):
    """A term such as `4d6!`. `dice` is None where their number is worked out, as in `(1+2)d6`."""

    dice: int | None
    sides: int | None
    reason: Reason | None
    can_add_dice: bool

    def fits(self, shown: int) -> bool:
        return self.dice is None or shown == self.dice or (self.can_add_dice and shown > self.dice)

    def showing(self, shown: list[str], sides: int | None = None) -> Finding:
        return LeftOut(self.reason, len(shown)) if self.reason else term(sides or self.sides, shown)


def _reason(sides: str | None, modifiers: str) -> Reason | None:
    if sides is None:
        return Reason.TABLE
    if sides == "f":
        return Reason.NO_NUMBERS
    return Reason.ALTERED if "!!" in modifiers or "!p" in modifiers else None


def _formula_terms(formula: str) -> list[_FormulaTerm]:
    formula = LABEL.sub("[]", formula.lower())
    terms = []
    for dice in _DICE.finditer(formula):
        sides, modifiers = dice["sides"], dice["modifiers"]
        is_worked_out = not dice["count"] and formula[dice.start() - 1 : dice.start()] in (")", "]")
        if sides == "":
            # The modifiers of 1d(2*3)!! come after the brackets.
            modifiers = "".join(re.findall(r"\)([a-z!<>=\d]+)", formula[dice.end() : dice.end() + 100]))
        terms.append(
            _FormulaTerm(
                None if is_worked_out else int(dice["count"] or 1),
                100 if sides == "%" else whole(sides),
                _reason(sides, modifiers),
                "!" in modifiers or "r" in modifiers,
            )
        )
    return [written for written in terms if written.dice != 0]


def _paired(
    terms: list[_FormulaTerm], groups: list[list[str]]
) -> list[tuple[_FormulaTerm, list[str]]] | None:
    """Return each term with its numbers, or None if they do not fit.

    Terms may be left over: Roll20 takes the rest of a formula for a comment once it fails to read it.
    """
    pairs = list(zip(terms, groups, strict=False))
    if len(pairs) == len(groups) and all(written.fits(len(group)) for written, group in pairs):
        return pairs
    shown = [number for group in groups for number in group]
    if all(written.dice for written in terms) and sum(written.dice or 0 for written in terms) == len(shown):
        numbers = iter(shown)
        return [(written, list(islice(numbers, written.dice))) for written in terms]
    return None


def _inline_dice(formula: str, groups: list[list[str]]) -> list[Finding]:
    """Return the dice of an inline roll, which shows a group of bare numbers for each term."""
    terms = _formula_terms(formula)
    if (pairs := _paired(terms, groups)) is not None:
        return [written.showing(shown) for written, shown in pairs]
    shown = [number for group in groups for number in group]
    if len({(written.sides, written.reason) for written in terms}) == 1:
        return [terms[0].showing(shown)]
    return [LeftOut(Reason.UNKNOWN_SIZE, len(shown))]


def _unread(formula: str) -> list[Finding]:
    return [LeftOut(one.reason or Reason.UNREAD, one.dice or 1, one.sides) for one in _formula_terms(formula)]


def _plain_dice(formula: str, result: str) -> list[Finding]:
    """Return the dice of `2d6 + (1+2) = (1+6)+(1+2)`, where only its place tells a die from a bonus."""
    places = _INNERMOST.findall(_DICE.sub("(d)", LABEL.sub("[]", formula)))
    brackets = _INNERMOST.findall(LABEL.sub("", _TAG.sub("", result)))
    groups = [shown.split("+") for place, shown in zip(places, brackets, strict=False) if place == "d"]
    terms = _formula_terms(formula)
    if len(places) == len(brackets) and len(groups) == len(terms) and (pairs := _paired(terms, groups)):
        return [written.showing(shown) for written, shown in pairs]
    return _unread(formula)


def _drawn_as(written: _FormulaTerm) -> int | None:
    return _FATE_CLASS if written.reason == Reason.NO_NUMBERS else written.sides


def _drawn_dice(formula: str, groups: list[tuple[int | None, list[str]]]) -> list[Finding]:
    """Return the dice of a /roll, which draws each with its size, or with none if it is from a table."""
    terms = _formula_terms(formula)
    by_size: dict[int | None, list[list[str]]] = {}
    for sides, shown in groups:
        by_size.setdefault(sides, []).append(shown)
    findings: list[Finding] = []
    for sides, own_groups in by_size.items():
        all_shown = [number for shown in own_groups for number in shown]
        own_terms = [t for t in terms if t.reason != Reason.TABLE and _drawn_as(t) in (sides, None)]
        if sides is None:
            findings += [LeftOut(Reason.TABLE, len(all_shown))]
        elif not (reasons := [written.reason for written in own_terms if written.reason]):
            findings += [term(sides, shown) for shown in own_groups]
        elif pairs := _paired(own_terms, own_groups):
            findings += [written.showing(shown, sides) for written, shown in pairs]
        else:
            findings += [LeftOut(reasons[0], len(all_shown))]
    return findings


def _message_identity(message_id: str) -> str:
    """Return an identity that is the same in both of Roll20's forms, so that either may follow the other."""
    return f"roll20 {message_id}"


class _InlineResult:
    """This listens to the right side of `2d6 + 1d4 = (3+5)+(2)`, in which each die is a span."""

    def __init__(self) -> None:
        self.groups: list[list[str]] = []
        self._depth_in_die = 0
        self._is_in_group = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._depth_in_die:
            self._depth_in_die += 1
        elif _INLINE_DIE in attributes.get("class", ""):
            if not self._is_in_group:
                self.groups.append([])
            self.groups[-1].append("")
            self._depth_in_die, self._is_in_group = 1, True

    def end(self, tag: str) -> None:
        self._depth_in_die = max(self._depth_in_die - 1, 0)

    def data(self, text: str) -> None:
        if self._depth_in_die:
            self.groups[-1][-1] += text
        elif "(" in text or ")" in text:
            self._is_in_group = False

    def close(self) -> None:
        self._depth_in_die, self._is_in_group = 0, False


class _Shown(NamedTuple):
    """This is a roll as a message shows it. `place` names the part of a sheet's template that holds it."""

    findings: list[Finding]
    formula: str = ""
    place: str = ""
    series: str = ""
    """Rolls in a form that logbooks may lack are a series apart, so that the others are known again."""


class _Pairing(NamedTuple):
    """These are two places in a template that show the same formula, and the dice that it has."""

    template: str
    places: tuple[str, str]
    positions: tuple[int, int]
    dice: tuple[tuple[int, int], ...]


@dataclass(slots=True)
class _ArchivedMessage:
    id: str = ""
    has_speaker: bool = True
    speaker: str = ""
    time: str = ""
    template: str = ""
    rolls: list[_Shown] = field(default_factory=list)
    named_rolls: set[tuple[str, str]] = field(default_factory=set)
    looks_rolled: bool = False
    is_explained: bool = False
    formula: str = ""
    drawn: list[tuple[int | None, list[str]]] = field(default_factory=list)
    is_in_group: bool = False

    def end_formula(self) -> None:
        if findings := _drawn_dice(self.formula, self.drawn) if self.drawn else _unread(self.formula):
            self.rolls.append(_Shown(findings))
        self.drawn, self.formula = [], ""

    def pairings(self) -> Iterator[tuple[_Pairing, int, bool]]:
        """Yield each two inline rolls of one formula, the later's position, and whether their dice agree."""
        for at, later in enumerate(self.rolls):
            dice = tuple(
                (one.sides, len(one.values)) for one in later.findings if isinstance(one, RolledTerm)
            )
            for before in range(max(at - _LOOK_BACK, 0), at):
                if dice and later.formula and (earlier := self.rolls[before]).formula == later.formula:
                    pairing = _Pairing(self.template, (earlier.place, later.place), (before, at), dice)
                    yield pairing, at, earlier.findings == later.findings


def _repeating(messages: list[_ArchivedMessage]) -> set[_Pairing]:
    """Return the pairs of places that show one roll twice.

    The page does not tell that from two rolls that agree. But those seldom agree all through a log.
    """
    seen: Counter[_Pairing] = Counter()
    agreed: Counter[_Pairing] = Counter()
    for message in messages:
        for pairing, _, agrees in message.pairings():
            seen[pairing] += 1
            agreed[pairing] += agrees

    def repeats(pairing: _Pairing) -> bool:
        chance = math.prod(sides ** -float(dice) for sides, dice in pairing.dice)
        # What a person typed is seldom shown twice, and the two sides of an advantage never are.
        is_sheets = pairing.template not in ("", f"{_TEMPLATE}default") and "sheet-adv" not in pairing.places
        if is_sheets and agreed[pairing] == seen[pairing]:
            return True
        is_usual = agreed[pairing] > seen[pairing] * (1 + chance) / 2
        return is_usual and chance ** (2 * agreed[pairing] - seen[pairing]) < _TOO_RARE_FOR_CHANCE

    return set(filter(repeats, seen))


def _shown_again(findings: list[Finding]) -> list[Finding]:
    return [LeftOut(Reason.SHOWN_AGAIN, len(one.values), one.sides, one.values) for one in findings]


class _Archive:
    """This listens to the page.

    A message lasts until the next begins, so an unclosed tag cannot swallow any.
    """

    def __init__(self) -> None:
        self.messages: list[_ArchivedMessage] = []
        self._message = _ArchivedMessage()
        self._speaker = self._time = self._place = ""
        self._sides: int | None = None
        self._depth = 0
        self._hidden_depth = 0
        # The text of the element at `_text_depth` is collected, and given to `_take_text` when it ends.
        self._text_depth = 0
        self._text: list[str] = []
        self._take_text: Callable[[str], None] = self._take_formula
        self._inline = _InlineResult()
        self._inline_scanner = HtmlScanner(self._inline)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise FileError(f"It is {_ARCHIVE}, but thousands of its tags are never closed. Save it again.")
        if self._hidden_depth:
            return
        if tag in _NOT_SHOWN:
            self._hidden_depth = self._depth
        elif attributes:
            self._start_shown(attributes.get("class", "").split(), attributes)

    def _start_shown(self, classes: list[str], attributes: dict[str, str]) -> None:
        if "message" in classes:
            self._end_message()
            is_narration = "emote" in classes or "desc" in classes
            self._message = _ArchivedMessage(
                attributes.get("data-messageid", ""), has_speaker=not is_narration
            )
        elif "by" in classes:
            self._listen(self._take_speaker)
        elif "tstamp" in classes:
            self._listen(self._take_time)
        elif "formula" in classes and "formattedformula" not in classes:
            self._listen(self._take_formula)
        elif "dicegrouping" in classes:
            self._message.is_in_group = False
        elif "diceroll" in classes:
            self._sides = size_in(classes)
        elif "didroll" in classes:
            self._listen(self._take_die)
        else:
            self._start_other(classes, attributes)
        if "data-result" in attributes or _RESULT_CLASS.search(attributes.get("class", "")):
            self._message.looks_rolled = True

    def _start_other(self, classes: list[str], attributes: dict[str, str]) -> None:
        # Once its tooltip has been shown, the page moves the title.
        title = max(attributes.get("title", ""), attributes.get("original-title", ""), key=len)
        is_inline = "inlinerollresult" in classes
        if is_inline or (title and _SHEET_ROLL in classes) or (" = " in title and _TITLE.search(title)):
            self._take_inline(title, attributes.get("data-rollname", ""), is_inline)
        elif classes:
            self._place = classes[0]
            if self._place.startswith((_TEMPLATE, "dnd-2024")) and not self._message.template:
                self._message.template = self._place

    def _listen(self, take_text: Callable[[str], None]) -> None:
        self._end_text()
        self._text_depth, self._take_text = self._depth, take_text

    def _end_text(self) -> None:
        if self._text_depth:
            self._take_text("".join(self._text).strip())
            self._text_depth, self._text = 0, []

    def data(self, text: str) -> None:
        if self._text_depth and not self._hidden_depth:
            self._text.append(text)

    def end(self, tag: str) -> None:
        if self._depth == self._hidden_depth:
            self._hidden_depth = 0
        if self._depth == self._text_depth:
            self._end_text()
        self._depth -= 1

    def close(self) -> None:
        self._end_message()

    def _take_speaker(self, text: str) -> None:
        self._speaker, self._message.has_speaker = text.removesuffix(":"), True
        if whisper := _WHISPER.fullmatch(self._speaker):
            # A whisper that was sent names only who received it.
            self._speaker = whisper[2] if whisper[1] == "From" else ""

    def _take_time(self, text: str) -> None:
        self._time = time_of_day(text)

    def _take_formula(self, text: str) -> None:
        if text:
            self._message.end_formula()
            self._message.is_explained = True
            self._message.formula = re.sub("rolling", " ", text, count=1, flags=re.I)

    def _take_die(self, text: str) -> None:
        message = self._message
        if not (message.is_in_group and message.drawn and message.drawn[-1][0] == self._sides):
            message.drawn.append((self._sides, []))
        message.drawn[-1][1].append(text)
        message.is_in_group = True

    def _take_inline(self, title: str, name: str, is_inline: bool) -> None:
        message, first_die = self._message, title.find(_INLINE_DIE)
        # The formula is not HTML: it may hold a bare "<", as in 1d6r<2.
        limit = first_die if first_die >= 0 else len(title)
        start = max(title.find("Rolling ", 0, limit), 0)
        end = max(title.rfind(" = ", start, limit), start)
        formula = html.unescape(title[start:end])
        self._inline.groups = []
        if first_die >= 0:
            self._inline_scanner.scan(title[end:])
        if self._inline.groups:
            findings = _inline_dice(formula, self._inline.groups)
        elif formula:
            findings = _plain_dice(formula, html.unescape(title[end:]))
        else:
            findings = _unread(title) if title else [LeftOut(Reason.UNREAD, 1)]
        if name and (name, title) in message.named_rolls:
            findings = _shown_again(findings)
        message.named_rolls.add((name, title))
        message.is_explained = True
        if findings:
            series = "" if is_inline and self._inline.groups else " on a sheet"
            # A sheet that names its rolls leaves no doubt about which are the same.
            message.rolls.append(_Shown(findings, "" if name else formula, self._place, series))

    def _end_message(self) -> None:
        self._end_text()
        message, self._message, self._place = self._message, _ArchivedMessage(), ""
        message.end_formula()
        if message.looks_rolled and not message.is_explained and not message.rolls:
            message.rolls.append(_Shown([LeftOut(Reason.UNREAD, 1)]))
        if message.rolls:
            message.speaker, message.time = self._speaker if message.has_speaker else "", self._time
            message.named_rolls.clear()
            self.messages.append(message)


def is_archive(page: str) -> bool:
    return any(sign in page for sign in _ARCHIVE_SIGNS)


def read_archive(page: str, watch: Watch) -> TabletopLog:
    archive = _Archive()
    HtmlScanner(archive).scan(page, watch)
    gathering, repeating = Gathering(_ARCHIVE), _repeating(archive.messages)
    for message in archive.messages:
        again = {at for pairing, at, agrees in message.pairings() if agrees and pairing in repeating}
        by_series: dict[str, list[Finding]] = {}
        for at, shown in enumerate(message.rolls):
            own = by_series.setdefault("" if message.id else shown.series, [])
            own += _shown_again(shown.findings) if at in again else shown.findings
        for series, findings in by_series.items():
            if message.id:
                gathering.add(_message_identity(message.id), Speaker(message.speaker), findings)
            else:
                gathering.add_by_look(message.time, Speaker(message.speaker), findings, series=series)
    return gathering.finished()


def has_messages(page: str) -> bool:
    return _MESSAGES.search(page) is not None


def _decoded(data: bytes) -> Any:
    """Return the JSON in UTF-8, or else in Latin-1, which a browser's own Base64 holds."""
    return from_json(data) or from_json(data.decode("latin-1"))


def _batches(encoded: str) -> Any:
    """Return the batches of messages, or None if they are damaged.

    Where it can, it leaves each message raw until its turn, to save memory.
    """
    try:
        data = base64.b64decode(encoded + "==")
    except ValueError:
        return None
    try:
        return msgspec.json.decode(data, type=list[_Batch] | _Batch)
    except (ValueError, RecursionError):
        return _decoded(data)


def _raw_messages(page: str) -> list[tuple[str, Any]]:
    messages: list[tuple[str, Any]] = []
    for found in _MESSAGES.finditer(page):
        if (batches := _batches(found[1])) is None:
            raise FileError(f"It is {_PAGE}, but its messages are damaged or cut short. Save it again.")
        for batch in batches if isinstance(batches, list) else [batches]:
            messages += batch.items() if isinstance(batch, dict) else ()
    return messages


def _term_in_json(roll: dict[str, Any], results: list[Any]) -> Finding:
    modifiers = roll.get("mods")
    if "table" in roll:
        return LeftOut(Reason.TABLE, len(results))
    if roll.get("fate") or roll.get("sides") in ("F", "f"):
        return LeftOut(Reason.NO_NUMBERS, len(results))
    if isinstance(modifiers, dict) and ("compounding" in modifiers or "penetrating" in modifiers):
        return LeftOut(Reason.ALTERED, len(results))
    return term(whole(roll.get("sides")), [r.get("v") if isinstance(r, dict) else None for r in results])


def _dice_in_json(rolls: Any) -> Iterator[Finding]:
    """Yield the dice of a message's rolls.

    A group holds lists of further rolls, and its own results are subtotals.
    """
    waiting, known = [rolls], set()
    while waiting:
        part = waiting.pop()
        if isinstance(part, list):
            waiting += reversed(part)
        elif isinstance(part, dict):
            results = part.get("results")
            if roll_id := text_in(part.get("rollid")):
                if roll_id in known:
                    continue
                known.add(roll_id)
            if "rolls" in part:
                waiting.append(part["rolls"])
            elif isinstance(results, dict):
                waiting.append(results)
            elif isinstance(results, list) and part.get("type", "R") == "R":
                yield _term_in_json(part, results)
            elif "sides" in part and part.get("dice") != 0:
                yield LeftOut(Reason.UNREAD, max(whole(part.get("dice")) or 1, 1), whole(part["sides"]))


def _has_formula(message: dict[str, Any]) -> bool:
    """Return whether the message tells of dice that were rolled, in a sheet's card or beside its rolls."""
    card = text_in(message.get("content")) if message.get("type") == "advancedroll" else ""
    rolls = [message.get("rolls"), message.get("inlinerolls")]
    if _RESULT_CLASS.search(card):
        return bool(_formula_terms(_TAG.sub(" ", card))) or _SHEET_ROLL not in card
    return any(_formula_terms(formula) for formula in _EXPRESSION.findall(repr(rolls)))


def _opened(raw: Any) -> dict[str, Any]:
    message = _decoded(bytes(raw)) if isinstance(raw, msgspec.Raw) else raw
    return message if isinstance(message, dict) else {}


def _dice_in_message(message: dict[str, Any]) -> tuple[list[Finding], int]:
    """Return a message's dice, and how many of its rolls could not be read."""
    rolls, unreadable = [message.get("inlinerolls")], 0
    if named := message.get("rolls"):
        # The D&D 2024 sheet keeps each roll under a name, such as "Base".
        rolls += named.values() if isinstance(named, dict) else [named]
    # What a person typed may look like a roll's JSON.
    elif text_in(message.get("type")).endswith("rollresult") or "origRoll" in message:
        content = message.get("content")
        rolls.append(from_json(content) if isinstance(content, str) else content)
        unreadable += not isinstance(rolls[-1], dict)
    findings = list(_dice_in_json(rolls))
    return findings, unreadable + (not findings and _has_formula(message))


def _oldest_first(messages: list[tuple[str, Any]], watch: Watch) -> list[tuple[str, Any]]:
    """Return the messages by their times, or as they are if one with dice has no time."""
    times = []
    for number, (_, raw) in enumerate(messages):
        if number % _MESSAGES_A_STEP == 0:
            watch(0.2 * number / len(messages))
        time = whole((message := _opened(raw)).get(".priority"))
        if time is None and _dice_in_message(message)[0]:
            return messages
        times.append(time or 0)
    return [messages[at] for at in sorted(range(len(messages)), key=times.__getitem__)]


def read_page(page: str, watch: Watch) -> TabletopLog:
    # Sorting comes first, since findings that waited for it would keep the garbage collector busy.
    messages, gathering, unreadable = _oldest_first(_raw_messages(page), watch), Gathering(_PAGE), 0
    for number, (message_id, raw) in enumerate(messages):
        if number % _MESSAGES_A_STEP == 0:
            watch(0.2 + 0.8 * number / len(messages))
        findings, unread = _dice_in_message(message := _opened(raw))
        unreadable += unread
        speaker = Speaker(text_in(message.get("who")), text_in(message.get("playerid")))
        gathering.add(_message_identity(message_id), speaker, findings)
    gathering.add_unread(unreadable)
    return gathering.finished()
