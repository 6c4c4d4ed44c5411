"""Avrae's rolls, in text that was copied from Discord: `2d20kh1 (~~4~~, **20**) + 3`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from dicelab.importing.tabletop.log import (
    OPENING,
    Finding,
    Gathering,
    LeftOut,
    Reason,
    Speaker,
    TabletopLog,
    Watch,
    lines_of,
    term,
    time_of_day,
    unwatched,
    whole,
)

_PROGRAM = "a chat with Avrae"

# Bold, struck-out and code marks may or may not survive the copying, so they are dropped first.
_MARKS = re.compile(r"(?:\\?[*~]){2}|[`\\]")
_DICE = re.compile(
    r"(?<![\w.])(?P<count>\d{0,9})d(?P<sides>\d{1,9}|%)(?P<operators>(?:[a-z][a-z<>\d]{0,60})?)"
    r" ?\((?P<shown>\d[\d,!>.… →-]*+)(?P<end>\)|$)"
)
_ADDS_DICE = re.compile("rr|ro|ra|e")
_THROWN = re.compile(r" ?(\d+)!?(?: ?(?:->|→) ?\d+!?)* ?")

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:\s?[APap]\.?[Mm]\.?)?"
_DAY = r"(?:[^\W\d][a-zà-ÿ'’]{2,11},? \w{1,3} |[\d./-]{6,10},? |\d\d-\w{3}-\d{2,4} )"
_HEADINGS = (
    re.compile(rf"(?:(?P<author>.{{0,80}}?)\s?[—–-]\s)?(?P<time>{_DAY}?{_CLOCK})(?P<rest>)"),
    re.compile(r"(?P<author>.{0,80}?)\s?[—–-]\s(?P<time>[\d./-]{8,10})(?P<rest>)"),
    re.compile(rf"(?P<author>.{{1,80}}?)\s?(?P<time>(?:Today|Yesterday) at {_CLOCK})(?P<rest>)"),
    re.compile(rf"(?P<author>.{{0,80}}?(?:Avrae|BOT|APP))\s?(?P<time>{_DAY}?{_CLOCK})(?P<rest>)"),
    re.compile(rf"\[(?P<time>{_DAY}?{_CLOCK})\]\s?(?P<author>[^:@]{{0,80}}(?=:|$))?:?\s?(?P<rest>.*)"),
)
_MAY_BE_HEADING = re.compile(r"\d:\d\d|\d[./-]\d{2,4}$")
_BOT = re.compile(r"(?i:avrae)|(?:BOT|APP)\b")
_BOT_TAGS = ("BOT", "APP")
_MENTION = re.compile(r"<?@!?(?P<name>.{1,80}?)>?\s{0,9}(?:$|:game_die:|🎲|Result:)")
_ACTION = re.compile(r"(?P<name>[^:]{1,80}?) (?:makes an? |attacks with |casts |uses |rolls ).{0,120}!$")
_RESULT = re.compile(r"(?:[^\d#,;\t][^,;\t]{0,100}:\s?)?(?:[-(\s]|\d{1,9} [-+*/] |(?<=[( ])\d{1,9}, )*+")
_DIGIT = re.compile(r"\d")
_AVRAES_OWN = ("Total:", "DC:", "Rolling ", "@", "<@", "!")
_BRACKETS = re.compile(r"\([^()]*\)")
_OMITTED = re.compile(r"\[?(?P<results>\d{1,3}) results? omitted")
_FORMULA = re.compile(r"(?<![\w.])(?P<count>\d{0,4})d(?P<sides>\d{1,9})(?!\d)")
_OUTCOME = re.compile(r"^Result:|= ?-?\d+$")
_FOOTER = re.compile(r"(?:\d+ successes, )?-?\d+ total\.")
_DEEPEST_SET = 8


def _plain_lines(text: str, watch: Watch) -> Iterator[str]:
    return (_MARKS.sub("", line).strip() for line in lines_of(text, watch) if line)


def _heading(line: str) -> re.Match[str] | None:
    """Match the line above a message, which has its time and mostly its author."""
    if not _MAY_BE_HEADING.search(line):
        return None
    return next(filter(None, (heading.fullmatch(line) for heading in _HEADINGS)), None)


def _is_result(line: str) -> bool:
    """Return whether the line is a roll with at most a label before it, and no row of a table."""
    if line.startswith("Result: ") and _FORMULA.search(line):
        return True
    if not (dice := _DICE.search(line)):
        return False
    before = line[: dice.start()]
    # The commas of a set, as in `(1d6 (3), 1d8 (4))kh1`, are inside brackets that open before the dice.
    outside = "(" * before.count("(") + line[dice.end() :]
    for _ in range(_DEEPEST_SET):
        outside = _BRACKETS.sub("", outside)
    return bool(_RESULT.fullmatch(before)) and not re.search("[,;\t]", outside)


def _is_bot(heading: re.Match[str], line_before: str) -> bool:
    """Return whether Avrae sent the message.

    Discord may put the name and its APP tag on lines of their own.
    """
    return bool(_BOT.search(heading["author"] or line_before))


def _has_bot(lines: list[str]) -> bool:
    headings = zip(map(_heading, lines), ["", *lines], strict=False)
    return any(heading and _is_bot(heading, before) for heading, before in headings)


def _sample(text: str) -> list[str]:
    """Return lines from the start, or from Avrae's first message if much talk comes before it."""
    start = max(text.find("Avrae") - OPENING // 2, 0)
    sample = text[start : start + OPENING]
    if "Avrae" not in sample and not re.search(r"d[\d%][a-z<>\d]{0,60} ?\(", sample):
        return []
    return list(_plain_lines(sample, unwatched))


def _may_hold_rolls(line: str) -> bool:
    """Return whether the line could be one of an ordinary file of rolls."""
    return bool(_DIGIT.search(line)) and not (
        line.startswith(_AVRAES_OWN)
        or _OMITTED.match(line)
        or _FOOTER.fullmatch(line)
        or _is_result(line)
        or _heading(line)
    )


def is_chat(text: str) -> bool:
    lines = _sample(text)
    results = sum(map(_is_result, lines))
    if any(total.startswith("Total:") and _is_result(line) for line, total in pairwise(lines)):
        return True
    # A list of rolls may have a note that looks like Avrae's, or that names it.
    rolls = sum(map(_may_hold_rolls, lines))
    return results > rolls or (_has_bot(lines) and (results > 0 or rolls == 0))


def _finding(dice: re.Match[str]) -> Finding:
    count, shown = int(dice["count"] or 1), dice["shown"].split(",")
    # In "1 -> 2", a minimum changed the die after it fell.
    thrown = [number[1] for number in map(_THROWN.fullmatch, shown) if number]
    fits = len(shown) == count or (len(shown) > count and _ADDS_DICE.search(dice["operators"]))
    if not fits or len(thrown) < len(shown) or not dice["end"]:
        return LeftOut(Reason.INCOMPLETE, max(count, len(thrown)), whole(dice["sides"]))
    return LeftOut(Reason.TENS, len(shown)) if dice["sides"] == "%" else term(whole(dice["sides"]), thrown)


def _dice_of(line: str, reason: Reason, times: int = 1) -> list[Finding]:
    """Return the dice that a line's formula calls for, as left out."""
    return [LeftOut(reason, times * int(count or 1), int(sides)) for count, sides in _FORMULA.findall(line)]


def read(text: str, watch: Watch) -> TabletopLog:
    gathering, names_the_bot = Gathering(_PROGRAM), _has_bot(_sample(text))
    time = player = before = ""
    is_person = False
    for line in _plain_lines(text, watch):
        rest = line
        if heading := _heading(line):
            time, player, rest = time_of_day(heading["time"]), "", heading["rest"]
            if heading["author"] or before in _BOT_TAGS or line[0] in "—–":
                # A bare "[8:10 PM] Result: …" is a message that goes on, and has a label for its author.
                is_label = line.startswith("[") and _DICE.match(rest) and not is_person
                is_person = names_the_bot and not is_label and not _is_bot(heading, before)
        if named := _MENTION.match(rest) or _ACTION.match(rest):
            player = named["name"]
        if "(" in rest and (matches := list(_DICE.finditer(rest))):
            if is_person or rest.startswith((">", "!")):
                quoted_dice = sum(dice["shown"].count(",") + 1 for dice in matches)
                findings: list[Finding] = [LeftOut(Reason.QUOTED, quoted_dice)]
            else:
                findings = [_finding(dice) for dice in matches]
            # Its dates turn from "Today" to "Yesterday" and so on, so only the time of day is of use.
            gathering.add_by_look(time, Speaker(player), findings, rest[matches[0].start() :][:200])
        elif not is_person and (omitted := _OMITTED.match(rest)):
            results = int(omitted["results"])
            missing = _dice_of(before, Reason.OMITTED, results) or [LeftOut(Reason.OMITTED, results)]
            gathering.add_by_look(time, Speaker(player), missing)
        elif not is_person and not rest.startswith((">", "!")) and _OUTCOME.search(rest):
            gathering.add_by_look(time, Speaker(player), _dice_of(rest, Reason.UNREAD))
        before = line
    return gathering.finished()
