"""The document that a lesson's scene shows."""

from functools import cache

from gbgui.document.document import Document
from gbgui.document.scenes import with_scene
from gbgui.document.settings import Settings
from gbgui.formats.examples import EXAMPLES, Example
from gbgui.lessons.course.script import LessonScene, Sample


def lesson_document(shown: LessonScene) -> Document:
    return with_scene(_load(shown.table), shown.scene)


@cache
def _load(table: Sample | str) -> Document:
    """Once, so that scenes of one table share their fit."""
    if isinstance(table, str):
        return next(example for example in EXAMPLES if example.title == table).load()
    *_, target = columns = table.columns
    return Example("", "", "", lambda: columns, target, Settings(), table.exposure).load()
