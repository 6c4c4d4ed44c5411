"""A handout is a PDF in black and white, with a question, its figures and room to write on each half page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QLineF, QLocale, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from dicelab.core.text import is_right_to_left, printable
from dicelab.figures.drawing import (
    BODY,
    CENTRE,
    LARGE,
    RIGHT,
    SMALL,
    Figure,
    fill_with,
    font,
    pen,
    text_width,
    wrapped_height,
    write,
    write_wrapped,
)
from dicelab.figures.export import relayed
from dicelab.figures.palette import MONO
from dicelab.shapes.printing.net import PAPERS

# As Unicode's locale data lists them. The rest of the world uses A4.
_LETTER_COUNTRIES = ("BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE")
_TASKS_A_PAGE = 2
# Lengths are in 96ths of an inch.
_UNITS_A_MILLIMETRE = 96 / 25.4
_MARGIN, _FOOT, _GAP, _INDENT, _BADGE = 52, 22, 14, 34, 12
_RULING, _LINES = 30, 3
_TITLE, _QUESTION = 26, 15
# A figure is laid out in at least so much room, and then made smaller to fit.
_LEAST_ROOM = QSizeF(430, 320)
# A question at the end of a figure's words would compete with the task's.
_OWN_QUESTION = re.compile(r"(^|[.:] )((?![.:] ).)*\?$")
# A seed means nothing to pupils, and nor does a count of no rolls.
_NOT_FOR_PUPILS = re.compile(r"(,| ·| of)? ?\bseed \d+|^(n = )?0 [^.]*")


@dataclass(frozen=True)
class Task:
    """A task is a question about its figures. Without an `answer`, it has lines to write on."""

    title: str
    question: str
    figures: tuple[Figure, ...]
    answer: str = ""


def local_paper() -> str:
    """Return the name of the paper that the user's country prints on."""
    return "letter" if QLocale.territoryToCode(QLocale.system().territory()) in _LETTER_COUNTRIES else "a4"


def _write_down(painter: QPainter, room: QRectF, text: str, pixels: int, bold: bool = False) -> None:
    """Write a paragraph at the top of the room, and take its height off the room."""
    text = " ".join(text.split())
    height = write_wrapped(painter, room, text, MONO.text, font(pixels, bold), is_right_to_left(text))
    room.setTop(room.top() + height)


def _rule(painter: QPainter, left: float, right: float, level: float, width: float = 1.0) -> None:
    painter.setPen(pen(MONO.text, width))
    painter.drawLine(QLineF(left, level, right, level))


def _paint_head(painter: QPainter, room: QRectF, title: str, has_answers: bool) -> None:
    line = QRectF(room.left(), room.top(), room.width(), 22)
    if has_answers:
        write(painter, line, "With the answers", MONO.text, font(BODY, bold=True))
    else:
        for word, start, end in (("Name", 0, 0.62), ("Date", 0.66, 1)):
            left = line.left() + start * line.width()
            write(painter, QRectF(left, line.top(), 60, line.height()), word, MONO.text, font())
            _rule(
                painter,
                left + text_width(word, font()) + 8,
                line.left() + end * line.width(),
                line.bottom() - 5,
            )
    room.setTop(line.bottom() + 8)
    _write_down(painter, room, title, _TITLE, bold=True)
    _rule(painter, room.left(), room.right(), room.top() + 2, 2)
    room.setTop(room.top() + _GAP + 4)


def _paint_figure(painter: QPainter, room: QRectF, figure: Figure, task: Task, has_answers: bool) -> None:
    scale = min(1, room.width() / _LEAST_ROOM.width(), room.height() / _LEAST_ROOM.height())
    painter.save()
    painter.translate(room.topLeft())
    painter.scale(scale, scale)
    box = QRectF(QPointF(), room.size() / scale)
    title, caption = (
        _OWN_QUESTION.sub("", one) if task.question else one for one in (figure.title, figure.caption)
    )
    caption = caption if has_answers else _NOT_FOR_PUPILS.sub("", caption).lstrip(". ")
    box.setTop(write_wrapped(painter, box, title, MONO.text, font(BODY, bold=True)))
    box.setTop(box.top() + write_wrapped(painter, box, caption, MONO.text, font(SMALL)) + 4)
    figure.paint(painter, box, MONO)
    painter.restore()


def _paint_answer(painter: QPainter, room: QRectF, answer: str) -> None:
    """Paint the answer at the foot of the room, and take its height off the room."""
    words = room.adjusted(_GAP, 0, 0, 0)
    answer = " ".join(answer.split())
    height = wrapped_height(answer, words.width(), font()) + wrapped_height("Answer", words.width(), font())
    words.setTop(room.bottom() - height)
    room.setBottom(words.top() - _GAP)
    painter.fillRect(QRectF(room.left(), words.top(), 3, height), MONO.text)
    _write_down(painter, words, "Answer", BODY, bold=True)
    _write_down(painter, words, answer, BODY)


def _paint_task(painter: QPainter, room: QRectF, number: int, task: Task, has_answers: bool) -> None:
    badge = QRectF(room.left(), room.top() + 1, 2 * _BADGE, 2 * _BADGE)
    fill_with(painter, MONO.text)
    painter.drawEllipse(badge)
    write(painter, badge, str(number), MONO.surface, font(BODY, bold=True), CENTRE)
    room = room.adjusted(_INDENT, 0, 0, 0)
    _write_down(painter, room, task.title, LARGE, bold=True)
    _write_down(painter, room, task.question, _QUESTION)
    room.setTop(room.top() + _GAP / 2)
    if task.answer:
        _paint_answer(painter, room, task.answer)
    else:
        for _ in range(_LINES if task.figures else int(room.height() // _RULING)):
            _rule(painter, room.left(), room.right(), room.bottom())
            room.setBottom(room.bottom() - _RULING)
    for place, figure in enumerate(task.figures):
        width = (room.width() + _GAP) / len(task.figures)
        share = QRectF(room.left() + place * width, room.top(), width - _GAP, room.height())
        _paint_figure(painter, share, figure, task, has_answers)


def handout_pdf(title: str, tasks: Sequence[Task], paper: str, has_answers: bool) -> bytes:
    """Return the PDF file of the tasks, on the paper of that name."""
    output = QBuffer()
    output.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, millimetres = QPdfWriter(output), QSizeF(*PAPERS[paper])
    writer.setTitle(printable(title))
    writer.setCreator("dicelab")
    writer.setPageSize(QPageSize(millimetres, QPageSize.Unit.Millimeter))
    writer.setPageMargins(QMarginsF())
    size, firsts = millimetres * _UNITS_A_MILLIMETRE, range(0, len(tasks), _TASKS_A_PAGE)
    with QPainter(writer) as target:
        target.scale(*[writer.resolution() / 96] * 2)
        for page, first in enumerate(firsts, start=1):
            if first:
                writer.newPage()
            room = QRectF(QPointF(), size).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN - _FOOT)
            with relayed(target, size, keep_text=True, mono=True) as painter:
                foot = QRectF(room.left(), room.bottom() + _FOOT / 2, room.width(), _FOOT)
                write(painter, foot.adjusted(0, 0, -100, 0), title + " · answers" * has_answers, MONO.text)
                write(painter, foot, f"Page {page} of {len(firsts)}", MONO.text, align=RIGHT)
                if not first:
                    _paint_head(painter, room, title, has_answers)
                height = (room.height() + 2 * _GAP) / _TASKS_A_PAGE
                for place, task in enumerate(tasks[first : first + _TASKS_A_PAGE]):
                    part = QRectF(room.left(), room.top() + place * height, room.width(), height - 2 * _GAP)
                    _paint_task(painter, part, first + place + 1, task, has_answers)
    return bytes(output.data().data())
