"""A practice set on paper: a worksheet, and its answer key as a file of its own."""

import re

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from gbgui.formats.atomic import write_atomically
from gbgui.formats.markup import without_controls
from gbgui.formats.progress import Progress
from gbgui.lessons.practice.exercise import Blank, Exercise
from gbgui.lessons.practice.sets import PracticeSet
from gbgui.ui.export.pages import (
    WIDTH,
    Pages,
    Strip,
    on_paper,
    step_strips,
    table_strips,
    text_strip,
    together,
)
from gbgui.ui.export.typesetting import typeset
from gbgui.ui.pages.practice.worksheet_dialog import Plan, WorksheetDialog
from gbgui.ui.widgets import prompts
from gbgui.ui.widgets.theme import Ink, colour, font, pen

_ADVICE = "Give each number as a fraction, or as a decimal to two places or more."
_ROOM_TO_WORK = 96


def worksheet_and_key(plan: Plan, progress: Progress) -> tuple[bytes, bytes]:
    """Only the key has the sets' numbers, since the Practice page would give a student their solutions."""
    title = without_controls(plan.title)
    sheet, key = Pages(title), Pages(f"{title}: answers")
    try:
        for done, (version, problems) in enumerate(plan.sets.items()):
            name = f"{title}, version {version}" if plan.versions > 1 else title
            with on_paper():
                sheet.start_part(name)
                key.start_part(f"{name}: answers")
                sheet.add([text_strip(name, 20, bold=True), text_strip(_ADVICE, ink=Ink.MUTED), Strip(10)])
                sheet.add([Strip(44, lambda painter: _paint_lines(painter, ["Name"], 400))])
                source = text_strip(
                    f"From set {problems.seed}. Keep that number from students.", ink=Ink.MUTED
                )
                key.add([text_strip(f"{name}: answers", 20, bold=True), source, Strip(12)])
            for number in range(1, plan.count + 1):
                progress((done + (number - 1) / plan.count) / plan.versions)
                _add_problem(sheet, key, problems, number)
    finally:
        finished = sheet.finish(), key.finish()
    return finished


@on_paper()
def _add_problem(sheet: Pages, key: Pages, problems: PracticeSet, number: int) -> None:
    exercise = problems.exercise(number)
    heading = text_strip(f"{number}.  {problems.topic_of(number).title}", 14, bold=True)
    sheet.add([*together([heading, *_question(exercise)]), Strip(16)])
    answer = text_strip(exercise.answer_text, bold=True, ink=Ink.ACCENT)
    key.add([*together([heading, answer, *step_strips(exercise.solution.steps)]), Strip(22)])


def export_worksheet(parent: QWidget, problems: PracticeSet) -> str:
    """Asks what to write and where to put it. Returns what it wrote, in words, if anything."""
    dialog = WorksheetDialog(parent, problems.topics)
    accepted, plan = dialog.exec(), dialog.plan
    dialog.deleteLater()
    name = re.sub(r"[^\w -]+", "", plan.title).strip()[:80] or "Worksheet"
    path = (
        prompts.choose_to_save(parent, "Save the worksheet", f"{name}.pdf", {".pdf": "PDF"})
        if accepted
        else None
    )
    if path is None:
        return ""
    key_path = path.with_stem(f"{path.stem} answers")
    if key_path.exists() and not prompts.confirm_replacing(parent, f"{key_path.name} already exists."):
        return ""

    def write(progress: Progress) -> None:
        for each, content in zip((path, key_path), worksheet_and_key(plan, progress), strict=True):
            with write_atomically(each) as file:
                file.write(content)

    if not typeset(parent, "the worksheet", write):
        return ""
    return f"Wrote {path.name}, and its key {key_path.name}."


def _question(exercise: Exercise) -> list[Strip]:
    labels = [_prompt(blank) for blank in exercise.blanks]
    return [
        *step_strips(exercise.given),
        *(table_strips(exercise.grid) if exercise.grid else ()),
        text_strip(exercise.question),
        *map(text_strip, exercise.lettered_options),
        Strip(8 if exercise.options else _ROOM_TO_WORK),
        Strip(26, lambda painter: _paint_lines(painter, labels, min(WIDTH / len(labels), 240))),
    ]


def _prompt(blank: Blank) -> str:
    if isinstance(blank.answer, str):
        return blank.label
    return f"{blank.label} (yes or no)" if isinstance(blank.answer, bool) else f"{blank.label} ="


def _paint_lines(painter: QPainter, labels: list[str], pitch: float) -> None:
    """Lines to write on, each after its label."""
    painter.setFont(font())
    for place, text in enumerate(labels):
        left = place * pitch
        painter.setPen(colour(Ink.TEXT))
        painter.drawText(QPointF(left, 16), text)
        painter.setPen(pen(Ink.FAINT))
        start = left + painter.fontMetrics().horizontalAdvance(text) + 6
        painter.drawLine(QPointF(start, 19), QPointF(left + pitch - 18, 19))
