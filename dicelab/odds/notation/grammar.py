"""The grammar of dicelab's own notation."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from lark import Lark

from dicelab.odds.notation.modifiers import ALL_WORDS, NAMING_FACES
from dicelab.odds.notation.source import APART, COUNTING

KEYWORD = r"(?:let|if|then|else|and|or|not)\b"
# No name can follow a term, so `do`, `end` and `given` have their meaning there, and are free elsewhere.
_AFTER_TERM = rf"(?:{KEYWORD}|(?:do|end|given)\b)"
_APART, _COUNTING = (f"\\x{ord(mark):02x}" for mark in (APART, COUNTING))
_NOT_APART = f"(?<!{_APART})"


def _any_of(words: Iterable[str]) -> str:
    """Return a pattern for the words. Spaces mean nothing inside those of two letters, such as `k h`."""

    def spaced(word: str) -> str:
        may_be_spaced = len(word) == 2 and (word[0] in "kdc" or word in ("ro", "!!"))
        return (f"(?: +(?!{_AFTER_TERM}))?" if may_be_spaced else "").join(map(re.escape, word))

    return "|".join(map(spaced, sorted(words, key=len, reverse=True)))


_COMPARED = r"(?:[<>] *=|==|[<>=]) *[-+]? *[0-9]+(?![0-9.])"
_SIDES_FOLLOW = r" *d *(?:[0-9%{(]|ie|f(?![0-9<>=]))"
# `d1` straight after a modifier's number drops a die. Other sides start the dice on a comparison's far side.
_POINT = f"{_COMPARED}(?:(?=d1(?![0-9]))|(?!{_SIDES_FOLLOW}))"
_COUNTS_OR_REROLLS = ("cs", "cf", "r", "rr", "ro")
_WORD = "|".join(
    [
        f"(?:{_any_of(_COUNTS_OR_REROLLS)}) *{_COMPARED}",
        # After a space, `!=` is always “is not”.
        f"(?<! )!{_POINT}|!(?!=) *{_POINT}",
        f"(?:{_any_of(set(NAMING_FACES) - {'!', *_COUNTS_OR_REROLLS})}) *{_POINT}",
        _any_of(set(ALL_WORDS) - {"!", "-h", "-l"}),
        "!(?:(?!=)|(?===))",
    ]
)
# A bare comparison is a count if the reader has marked it as one, or if more modifiers follow it.
_MODIFIER_FOLLOWS = (
    rf"(?!{_SIDES_FOLLOW}| *{_AFTER_TERM}) *(?:{_any_of(set(ALL_WORDS) - {'-h', '-l'})})(?<!!(?==))"
)
_COUNT = rf"{_COUNTING}{_COMPARED}|{_COMPARED}(?={_MODIFIER_FOLLOWS}|d1(?![0-9])| *- *[hl]\b)"
SIDES = r"d *(?:[0-9]+|%|(?:f|ie)(?=[kdrocsxemiahlnp]{0,8}(?![^\W\d])))"
# This cannot follow a name, so a word such as `rule` that stands before it is no name.
_NEW_TERM = rf"(?: *[(\x22]| +(?:not\b|if\b|(?!{_AFTER_TERM}|{SIDES}|d *[({{])[\w{{]))"
_RUNS_ON = rf"[-+*\/<>=!,;)}}{_APART}]|(?:then|else|and|or)\b|given{_NEW_TERM}|do\s+(?:let|set)\b"

_GRAMMAR = rf"""
?start: result
?result: expression | expression (_GIVEN expression)+ -> given_that
?expression: conjunction | conjunction (_OR conjunction)+ -> either
?conjunction: negation | negation (_AND negation)+ -> both
?negation: comparison | _NOT negation -> opposite
?comparison: sum (COMPARISON sum)*
?sum: product (PLUS product)*
?product: factor (TIMES factor)*
?factor: PLUS factor -> signed
       | atom
       | DECIMAL -> decimal
       | WORD -> word
       | [atom] sides modifiers -> dice
       | braces modifiers -> pool
       | _POOL "(" expression ("," expression)* ")" modifiers -> pooled
       | brackets first_modifier modifiers -> modified_brackets
       | _IF expression _THEN expression _ELSE expression -> choice
       | _REPEAT "(" expression ("," expression)* ")" modifiers -> repeated
       | _DEAL "(" expression ("," expression)* ")" modifiers -> dealt
       | _LET NAME "=" expression _END result -> let
       | _RULE NAME parameters "=" expression _END result -> rule
       | _UNTIL expression _DO lines _LOOP_END _END result -> loop
parameters: ("(" (NAME ("," NAME)*)? ")")?
lines: _lines
_lines: line | line _END | line _END _lines
line: _LET NAME "=" expression -> let_line | _SET NAME "=" expression -> set_line
?atom: NUMBER -> number
     | NAME -> name
     | NAME "(" (argument ("," argument)*)? ")" -> call
     | brackets
brackets: "(" expression ("," expression)* ")"
braces: "{{" expression ("," expression)* "}}"
?argument: expression | sum ".." sum -> between | COMPARISON sum -> compared

sides: SIDES | _D fixed | _D "{{" face ("," face)* "}}" -> faces
face: FACE_NUMBER [".." FACE_NUMBER] | (FACE_WORD | WORD) -> face_word
// It is a rule of its own, because a count may follow it, and may not follow other brackets.
fixed: "(" expression ")" -> brackets
modifiers: modifier*
modifier: MODIFIER (NUMBER | fixed)? | COUNT
first_modifier: FIRST_MODIFIER (NUMBER | fixed)?

_LET.4: /let\b/
_IF.4: /if\b/
_THEN.4: /then\b/
_ELSE.4: /else\b/
_AND.4: /and\b|&&/
_OR.4: /or\b|\|\|/
_NOT.4: /not\b/
_END.4: /(?:;|\n(?!\s*(?:{_RUNS_ON})))[\s;]*/
_POOL.4: /pool(?= *\()/
_REPEAT.4: /repeat(?= *\()/
_DEAL.4: /deal(?= *\()/
_RULE.4: /rule(?= +[^\W\d])(?={_NEW_TERM})/
_UNTIL.4: /until\b(?={_NEW_TERM}|[^;]*?[\w)}}%!\x22]\s+do\s+(?:let|set)\b)/
_DO.4: /do\b[\s;]*/
_SET.4: /set\b/
_LOOP_END.4: /end\b/
_GIVEN.4: /given\b/
SIDES.3: /{SIDES}/
_D.3: /d(?= *[({{])/
MODIFIER.2: /{_NOT_APART}(?:{_WORD}|- *[hl]\b)/
FIRST_MODIFIER.2: /(?!!=)(?:{_WORD})/
COUNT.2: /{_NOT_APART}(?:{_COUNT})/
DECIMAL.1: /[0-9]*\.[0-9]+/
NUMBER: /[0-9]+/
NAME: /(?!{KEYWORD})[^\W\d]\w*/
WORD: "\"\""
FACE_NUMBER: /[-+]? *[0-9]+/
FACE_WORD: /[^-+0-9\s.,{{}}"()][^,{{}}"\n]*/
COMPARISON: /[<>=!]=|[<>=]/
PLUS: /[-+]/
TIMES: /\/\/|[*\/]/
%ignore /[ \n{_APART}]/
"""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True)


@lru_cache(16)  # A sweep reads one text many times.
def parsed(bare: str) -> Any:
    return _parser().parse(bare)
