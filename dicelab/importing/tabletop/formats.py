"""Tells which virtual tabletop a text is from, and has that format's module read it."""

import re
from collections.abc import Callable

from dicelab.core import limits
from dicelab.core.errors import FileError, LimitError
from dicelab.importing.tabletop import avrae
from dicelab.importing.tabletop.foundry import (
    is_counts,
    is_export,
    is_messages,
    read_counts,
    read_export,
    read_messages,
)
from dicelab.importing.tabletop.log import OPENING, TabletopLog, Watch, unwatched
from dicelab.importing.tabletop.roll20 import has_messages, is_archive, read_archive, read_page

_HTML = re.compile(
    r"<(?:!doctype\s+html|!--|(?:html|head|body|meta|title|link|script|style|div|span|p|a|b|br|h[1-6]|pre|img"
    r"|table|tbody|thead|tr|td|ul|ol|li|section|main|article|header|nav|form|center|font)[\s>/])",
    re.I,
)
# A bare list of numbers is JSON too, but it is read as the rolls that it is.
_JSON = re.compile(r"""\{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\}\s*\Z)|\[[\s\[]*(?:\{\s*["}]|"[^"\n]*"\s*[,\]])""")
# So is a tally such as {"1": 14, "2": 9}.
_TALLY = re.compile(r'\{(?:\s*"[0-9]+"\s*:\s*[0-9]+\s*,?)++\}\s*')
_PART_OF_PAGE = (
    'var msgdata = "',
    '<div class="didroll"',
    '<span class="inlinerollresult',
    'class="rt-formula',
)
_WEB_ARCHIVE = re.compile(r"From: <Saved by|MIME-Version: ")
_INSTEAD = "Save the rolls as CSV or plain text."


def _page_reader(page: str) -> Callable[[str, Watch], TabletopLog]:
    if has_messages(page):
        return read_page
    if is_archive(page):
        return read_archive
    raise FileError(f"It is a web page (HTML), and not a Roll20 chat archive. {_INSTEAD}")


def _reader(text: str) -> Callable[[str, Watch], TabletopLog] | None:
    opening = text[:OPENING].lstrip()
    if opening.startswith("<?xml") and "<html" not in opening:
        raise FileError(f"It is XML, which dicelab does not read. {_INSTEAD}")
    if _HTML.match(opening) or opening.startswith("<?xml") or any(sign in opening for sign in _PART_OF_PAGE):
        return _page_reader(text)
    if _WEB_ARCHIVE.match(opening):
        raise FileError("It is a web page packed into a single file (MHTML). Save the page as HTML instead.")
    # The first line of a messages.db that has lost its start may be half of one.
    if '"_id"' in opening and is_messages(text):
        return read_messages
    if _JSON.match(opening) and not _TALLY.fullmatch(opening):
        raise FileError(f"It is JSON, and not a Foundry messages.db. {_INSTEAD}")
    if is_counts(text):
        return read_counts
    if "[" in opening and is_export(text):
        return read_export
    return avrae.read if avrae.is_chat(text) else None


def read_log(text: str, watch: Watch = unwatched) -> TabletopLog | None:
    """Return a tabletop's log, or None if the text is none.

    Other HTML or JSON, and a log with no dice, are refused.

    `watch` is told the share that is done, from 0 to 1, and may raise to cancel.
    """
    if len(text) > limits.MAX_ROLL_FILE_BYTES:
        raise LimitError(f"It is over the limit of {limits.MAX_ROLL_FILE_BYTES:,} bytes.")
    text = text.removeprefix("\ufeff")
    if (read := _reader(text)) is None:
        return None
    log = read(text, watch)
    watch(1.0)
    return log
