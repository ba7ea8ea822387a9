"""A practice set on paper: a worksheet, and its answer key as a file of its own."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QInputDialog, QWidget

from gbgui.formats.atomic import write_atomically
from gbgui.formats.progress import Progress
from gbgui.lessons.practice.exercise import Blank, Exercise
from gbgui.lessons.practice.sets import TOPICS, PracticeSet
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
from gbgui.ui.widgets import prompts
from gbgui.ui.widgets.theme import Ink, colour, font, pen

MOST_PROBLEMS = 200
_ROOM_TO_WORK = 96


def worksheet_and_key(problems: PracticeSet, count: int, progress: Progress) -> tuple[bytes, bytes]:
    title = f"Gradient boosting practice, set {problems.seed}"
    about = f"{problems.topic.title}. " if problems.topic else ""
    sheet, key = Pages(title), Pages(f"{title}: answers")
    try:
        with on_paper():
            advice = f"{about}Give each answer as a fraction, or as a decimal to two places or more."
            sheet.add([text_strip(title, 20, bold=True), text_strip(advice, ink=Ink.MUTED), Strip(10)])
            sheet.add([Strip(44, lambda painter: _paint_lines(painter, ["Name"], 400))])
            key.add([text_strip(f"{title}: answers", 20, bold=True), Strip(12)])
        for number in range(1, count + 1):
            progress((number - 1) / count)
            exercise = problems.exercise(number)
            with on_paper():
                heading = text_strip(f"{number}.  {problems.topic_of(number).title}", 14, bold=True)
                sheet.add([*together([heading, *_question(exercise)]), Strip(16)])
                answer = text_strip(exercise.answer_text, bold=True, ink=Ink.ACCENT)
                key.add([*together([heading, answer, *step_strips(exercise.solution.steps)]), Strip(22)])
    finally:
        finished = sheet.finish(), key.finish()
    return finished


def export_worksheet(parent: QWidget, problems: PracticeSet) -> str:
    """Asks how many problems and where to put them. Returns what it wrote, in words, if anything."""
    count, accepted = QInputDialog.getInt(
        parent, "Worksheet", "Number of problems", len(TOPICS), 1, MOST_PROBLEMS
    )
    name = f"Practice set {problems.seed}.pdf"
    path = prompts.choose_to_save(parent, "Save the worksheet", name, {".pdf": "PDF"}) if accepted else None
    if path is None:
        return ""
    key_path = path.with_stem(f"{path.stem} answers")
    if key_path.exists() and not prompts.confirm_replacing(parent, f"{key_path.name} already exists."):
        return ""

    def write(progress: Progress) -> None:
        for each, content in zip((path, key_path), worksheet_and_key(problems, count, progress), strict=True):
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
        Strip(_ROOM_TO_WORK),
        Strip(26, lambda painter: _paint_lines(painter, labels, min(WIDTH / len(labels), 240))),
    ]


def _prompt(blank: Blank) -> str:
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
