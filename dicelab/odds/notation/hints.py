"""What to say about text that the grammar cannot take."""

import re
from typing import Any, NoReturn

from dicelab.core.errors import quoted
from dicelab.odds.notation.source import AmbiguityError, Note, SourceText, offered

EXPECTED_SIDES = "Expected the sides: 1 or more, %, F, or faces such as {1,1,2}."
GIVEN_COMES_LAST = "“given” applies to the whole result, so it goes on the last line, outside any brackets."
ARGUMENT_IS_ROLLED_ONCE = "An argument is rolled once, so these would be alike. Roll the dice in the rule."
_ONLY_LAST_LINE = "Only the last line gives the result. Each line before it names a roll, as in let a = d20."
_ANYWHERE = {
    r"given\b": GIVEN_COMES_LAST,
    r"\| *[^| ]": "For a chance among the rolls where something holds, write given in place of |.",
    r"[@$]": "A character sheet's values are not supported. Put the number in its place.",
    r"\?": "Roll20's queries, and the form a ? b : c, are not supported. Write if … then … else.",
    r"&\{|%\{": "Roll20's templates and macros are not supported. Paste only the roll.",
    r"\[": "Square brackets hold a label, after the dice that it describes. To group, use round ones.",
    r"\]": "This bracket was never opened.",
    r", *[0-9]*d[0-9]": "A pool of mixed dice goes in braces, as in {d8, d6, d10}kh2.",
    r", +[0-9]+\b": "To ask for any of several results, put “or” between them.",
    r"\^": "Powers are not supported.",
    r"%": "Remainders are not supported.",
    '["“”„\'‘’](?!")': "This quotation mark is never closed.",
}
_AFTER_TERM = {
    r"t\b": "Roll20's tables are not supported. List the faces, as in d{hit, hit, miss}.",
    r"d(?:c|[a-z]\b)": "Foundry's coins and special dice are not supported. List the faces, as in d{0,1}.",
    r"d(?![a-z0-9%({])": EXPECTED_SIDES,
    r"x(?![a-ce-z])": "Write * to multiply.",
    r"[0-9]": "Two numbers stand side by side. Put a sign or a comma between them.",
    r"[.,][0-9]": "Only whole numbers can be used here.",
    r"\(|d *[0-9%({]": "Two terms stand side by side. Put a sign such as + or * between them.",
    r"[;\n]": _ONLY_LAST_LINE,
    r"end\b": "This “end” closes no loop. A loop is written until … do … end.",
    r"do\b": "“do” follows the condition of a loop, as in until hp <= 0 do … end.",
    r"k[hl]?\b|k[hl]?[0-9]|d[hl]|!": "Only dice can be kept or exploded, as in 3d10kh2 or {name}kh2.",
}
NO_NESTED_LOOPS = "A loop cannot be inside another. Use one loop, with a name for the stage that it is at."
_IN_LOOP = {
    r"until\b": NO_NESTED_LOOPS,
    r"(?:if|else)\b": "A choice goes inside set. Give each name its own line: set x = if … then … else x.",
    r"\w+ *[-+*/]?=(?!=)": "In a loop, change a name as in set x = x - 1, or name a roll as in let r = d6.",
}
_EXPECTED = {
    "FACE_NUMBER": "a whole number or a word",
    "SIDES NUMBER": "a number, dice such as 2d6, or a bracket",
    "NAME": "a name, such as attack",
    "EQUAL": "=",
    "_DO": "“do”, and then the lines of the loop",
    "_SET": "a line that starts with set or let, or the loop's “end”",
    "_THEN": "“then”",
    "_ELSE": "“else”, and what comes otherwise, such as else 0",
    "RPAR": "a closing bracket",
    "RBRACE": "a comma or }",
    "_END": "a new line or ; and then what to do with the roll",
}

_ADVANTAGE = re.compile(r" *\b(?:with +)?(?:(dis)(?:adv(?:antage)?)?|adv(?:antage)?)\b")
_ONE_D20 = re.compile(r"\b1?d20\b")
_KEEPING = re.compile(r" *\b(keep|drop) +(?:the +)?(high|low)est(?: +([0-9]+))?\b")
_TERM = r"[0-9]*d(?:[0-9]+|[%f])"
_BEST_OF = re.compile(
    rf"\b(highest|best|lowest|worst) *([0-9]+)? *(?:of +)?"
    rf"(\()? *(?<![0-9])(?P<dice>{_TERM})(?(3) *\)|(?![\w!]))"
)
_COUNTING = re.compile(
    r" *\b(?:count(?:ing)?|(?:hit|hits|hitting|success|successes) +on) +([0-9]+)(\+?)s?(?= *\Z)"
)
_ALIKE = re.compile(rf"\A *(?P<dice>{_TERM}) +(?:(doubles?|pairs?)|triples?)\Z")
_DICE_AND_BONUS = re.compile(
    rf"(?:\A|(?<=[(=;\n])) *(?P<dice>{_TERM}(?: *\+ *{_TERM})*)(?: *[-+] *[0-9]+)*\Z"
)
_AGAINST = re.compile(r"\b(?:vs\b\.?|versus\b|against\b)(?: +[ad]c(?= *[0-9]))?|=>")
_OPENING = re.compile(r"\A\s*roll +(?=[0-9(]|d[0-9%{f])")
_NAMING = re.compile(r"(?:\A|(?<=[;\n])) *([^\W\d]\w*) *=(?!=)[^;\n]*[;\n]")
_SETTING = re.compile(r"\bset +[^\W\d]\w* *=")
_DEFINING = re.compile(
    r"(?:\A|(?<=[;\n])) *(?:(?:let|def|function|rule) +)?([^\W\d]\w*\([a-z_, ]+\)) *(:|=(?!=))[^;\n]*"
)
_WITHOUT_BRACKETS = re.compile(r"\b(repeat|deal) +[0-9]+")
_SEVERAL = re.compile(r"\b([0-9]+) *([^\W\d]\w*)")
_WHILE = re.compile(r"(?:\A|(?<=[;\n])) *(?:while|loop|for|repeat +until) +[\w(]+")
_SLASHED_COMMENT = re.compile(r"// *(?=[^\W\d])")
_TARGET = re.compile(r"(?<=[0-9!]) *t *([0-9]+)(?: *f *([0-9]+))?\b")
_FUDGE = re.compile(r"df\.([12])\b")
_FUDGE_FACES = {"1": "d{-1,0,0,0,0,1}", "2": "dF"}
_MORE_OF_THE_ROLL = re.compile(
    r"[0-9]|\b(?:re-?roll|explod|bonus|penalt|crit|keep|drop|high|low|ignor|twice)"
)
_DICE = re.compile(r"[0-9]*d[0-9%f]", re.IGNORECASE)


def _advice(source: SourceText, at: int) -> tuple[str, list[Note]] | None:
    """Return advice for a fault that lies in words which players say, but the notation does not have."""

    def around(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return next((one for one in pattern.finditer(source.bare) if one.start() <= at <= one.end()), None)

    if found := around(_OPENING):
        offer = offered("Leave the word out", source.replaced(found.span(), ""))
        return f"Write the roll alone, without {quoted(found[0].strip())}.", [offer]
    if found := around(_ADVANTAGE):
        word, dice = ("disadvantage", "2d20kl1") if found[1] else ("advantage", "2d20kh1")
        rest = SourceText.of(source.replaced(found.span(), ""))
        places = [one.span() for one in _ONE_D20.finditer(rest.bare)]
        offers = [offered(f"Roll with {word}", rest.replaced(place, dice)) for place in places]
        if not places:
            return f"For {word}, roll twice and take one, as in {'min' if found[1] else 'max'}(2d6, 2d6).", []
        return f"For {word}, write {dice} in place of d20.", offers if len(offers) == 1 else []
    if found := around(_KEEPING):
        short = f"{found[1][0]}{found[2][0]}{found[3] or 1}"
        cause = f"For {quoted(found[0].strip())}, write {short} straight after the dice, or after their pool."
        if not (roll := _DICE_AND_BONUS.search(source.bare, 0, found.start())):
            return cause, []
        dice = source.typed_in(roll.span("dice"))
        if "+" in roll["dice"]:
            dice = f"pool({', '.join(term.strip() for term in dice.split('+'))})"
        mended = source.edited((roll.span("dice"), dice + short), (found.span(), ""))
        return cause, [offered("Write it so", mended)]
    if found := around(_BEST_OF):
        dice = f"{source.typed_in(found.span('dice'))}k{'h' if found[1] in ('highest', 'best') else 'l'}"
        dice += found[2] or "1"
        offer = offered("Write it so", source.replaced(found.span(), dice))
        return f"To keep the {found[1]}, write {dice}.", [offer]
    if found := around(_COUNTING):
        count = f"cs{'>=' if found[2] else '='}{found[1]}"
        is_after_dice = re.search(rf"{_TERM}!?\Z", source.bare[: found.start()])
        offers = [offered("Write it so", source.replaced(found.span(), count))] if is_after_dice else []
        return f"To count dice, write {count} straight after them.", offers
    if found := around(_ALIKE):
        alike = f"matches({source.typed_in(found.span('dice'))}) >= {2 if found[2] else 3}"
        offer = offered("Ask that", source.replaced(found.span(), alike))
        return f"To ask whether dice are alike, write {alike}.", [offer]
    if (found := around(_AGAINST)) and found[0] != "=>" and _DICE.search(source.bare, found.end()):
        return "To ask who wins, write >= or > between the rolls.", [
            offered(f"A tie goes to the {side}", source.replaced(found.span(), sign))
            for side, sign in (("first", ">="), ("second", ">"))
        ]
    if found := around(_AGAINST):
        offer = offered("Ask that", source.replaced(found.span(), ">="))
        return "To ask whether a roll reaches a number, write >= between them.", [offer]
    if found := around(_DEFINING):
        start = found.end() - len(found[0].lstrip())
        heading = f"rule {source.typed_in(found.span(1))} ="
        offer = offered("Make it a rule", source.replaced((start, found.end(2)), heading))
        return f"What takes arguments is a rule, as in {heading} …", [offer]
    if found := around(_WITHOUT_BRACKETS):
        return f"Write it as in {'deal(5, d52)' if found[1] == 'deal' else 'repeat(6, 4d6kh3)'}.", []
    if (found := around(_SEVERAL)) and re.search(rf"\brule +{found[2]} *=", source.bare):
        repeat = f"repeat({found[1]}, {source.typed_in(found.span(2))})"
        offer = offered("Write it so", source.replaced(found.span(), repeat))
        return f"To roll a rule several times, write {repeat}.", [offer]
    if around(_SETTING):
        return (
            "“set” starts a line between until … do and end. For a choice, write set x = if … then … else x.",
            [],
        )
    if around(_WHILE):
        return "A loop is written until … do … end. For separate results, write repeat(6, 4d6kh3).", []
    if found := around(_NAMING):
        offer = offered(
            "Name it with let", source.replaced(found.span(1), f"let {source.typed_in(found.span(1))}")
        )
        return f"To name a roll, start with let: let {found[1]} = …", [offer]
    if found := around(_SLASHED_COMMENT):
        offer = offered("Make it a comment", source.replaced((found.start(), found.start() + 2), "#"))
        return "A comment starts with #, and not with //. To divide, write /.", [offer]
    if found := around(_TARGET):
        count = f"cs>={found[1]}" + (f"f<={found[2]}" if found[2] else "")
        return f"For a target number, write {count}.", [
            offered("Write it so", source.replaced(found.span(), count))
        ]
    if found := around(_FUDGE):
        offer = offered("Write it so", source.replaced(found.span(), _FUDGE_FACES[found[1]]))
        return f"Fate dice take no variant. For dF.{found[1]}, write {_FUDGE_FACES[found[1]]}.", [offer]
    return None


def check_repeats(source: SourceText) -> None:
    """Ask about `6#4d6kh3`, with which some programs roll several times."""
    typed = source.typed
    for comment in source.comments:
        before, rest = typed[: comment.start()], typed[comment.start() + 1 :]
        if (times := re.search("[0-9]+\\Z", before)) and _DICE.match(rest):
            roll, comment_mark, remark = rest.strip().partition("#")
            repeat = f"repeat({times[0]}, {roll.strip()}) {comment_mark}{remark}".strip()
            once = [
                offered("Give the odds of one roll", rest.strip()),
                offered("Add up separate rolls", repeat),
            ]
            once = once if before.strip() == times[0] else []
            question = f"Does {times[0]}# roll several times, or does # start a comment?"
            readings = (*once, offered("Make it a comment", f"{before} # {rest}".strip()))
            raise AmbiguityError(question, typed, comment.start(), readings)


def fail_with_advice(source: SourceText, at: int) -> None:
    if advice := _advice(source, at):
        source.fail(advice[0], at, *advice[1])


def _first_match(hints: dict[str, str], rest: str) -> str | None:
    return next((hint for pattern, hint in hints.items() if re.match(pattern, rest)), None)


def complain(source: SourceText, error: Any) -> NoReturn:
    """Refuse the text at the place of Lark's `error`, with the best hint that there is."""
    token = getattr(error, "token", None)
    at = len(source.bare) if token is not None and token.type == "$END" else error.pos_in_stream or 0
    rest, accepted = source.bare[at:], error.interactive_parser.accepts()
    if "_SET" in accepted and (hint := _first_match(_IN_LOOP, rest)):
        source.fail(hint, at)
    fail_with_advice(source, at)
    if rest.startswith("*") and source.bare[:at].endswith("*"):
        rest = "^"
    hint = _first_match(_ANYWHERE, rest) or (
        _first_match(_AFTER_TERM, rest) if "PLUS" in accepted and "NAME" not in accepted else None
    )
    if hint:
        source.fail(hint, at)
    for needed, expected in _EXPECTED.items():
        if accepted.issuperset(needed.split()):
            source.fail(f"Expected {expected}.", at)
    if rest[:1] in (";", "\n"):
        source.fail(_ONLY_LAST_LINE, at)
    if rest[:1] in (")", "}"):
        source.fail("This bracket was never opened.", at)
    # A modifier may have been taken from the front of the word.
    while at and source.bare[at - 1].isalpha() and rest[:1].isalpha():
        at -= 1
    fail_at_words(source, at)


def fail_at_words(source: SourceText, at: int) -> NoReturn:
    fail_with_advice(source, at)
    place = source.places[at]
    comment = f"{source.typed[:place].rstrip()} # {source.typed[place:]}".strip()
    word = re.match(r"\w+|.?", source.typed[place:], re.DOTALL)
    offers = [offered("Make it a comment", comment)]
    is_prose = source.bare[at - 1 : at] == " " and source.bare[at : at + 1].isalpha()
    cause = f"{quoted(word and word[0])} means nothing here."
    # A comment would swallow the part of the rule that follows.
    if is_prose and _MORE_OF_THE_ROLL.search(source.bare, at):
        source.fail(f"{cause} Words that only describe the roll go in [square brackets].", at)
    source.fail(cause, at, *(offers if is_prose else ()))
