"""Scenes as a PDF, with a page for each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from gbgui.document.document import Document, Scene
from gbgui.document.pins import setting_text
from gbgui.document.presets import follows_islr
from gbgui.formats.atomic import write_atomically
from gbgui.formats.lesson_tables import lesson_document
from gbgui.formats.markup import without_controls
from gbgui.formats.progress import Progress
from gbgui.lessons.course.questions import Ask, Pick, plain
from gbgui.lessons.course.script import LessonScene
from gbgui.ui.export.images import Drawing, pdf_of
from gbgui.ui.export.options import Style
from gbgui.ui.frame import Frame
from gbgui.ui.shell.handouts.animation import place_text
from gbgui.ui.shell.handouts.slide import Slide, Words
from gbgui.ui.shell.handouts.studio import Studio

_NOTE_SIZE, _MARGIN = 21, 28
# On a 16:9 slide, by the number of panels. With fewer there is room for text that carries to the back.
_ENLARGEMENT, _CROWDED, _WIDE = {1: 1.5, 2: 1.3, 3: 1.1, 4: 1.1}, 0.9, 1280


class DeckScene(NamedTuple):
    """`document` is as the scene shows it."""

    document: Document
    scene: Scene
    heading: str = ""


def from_lesson(shown: LessonScene) -> DeckScene:
    """Its question joins the note, without the answer. Something to try in the window does not."""
    question, lines = shown.question, [shown.scene.note]
    if isinstance(question, Ask | Pick):
        lines.append(plain(question.prompt))
    if isinstance(question, Pick):
        marked = zip(ascii_lowercase, question.options, strict=False)
        lines.append("     ".join(f"({mark})\N{NO-BREAK SPACE}{plain(each)}" for mark, each in marked))
    return DeckScene(lesson_document(shown), replace(shown.scene, note="\n".join(lines)), shown.heading)


def write_deck(
    studio: Studio, title: str, scenes: Sequence[DeckScene], style: Style, path: Path, progress: Progress
) -> None:
    size = style.size
    assert size is not None

    def pages() -> Iterator[Drawing]:
        for place, (document, scene, heading) in enumerate(scenes):
            waiting = partial(progress, place / len(scenes))
            studio.stage(document, scene, waiting)
            frame = studio.state.frame if studio.shows_the_run else None
            footer = " · ".join((title, *(_describe(frame) if frame else ())))
            words = Words(heading, scene.note, footer, f"{place + 1} / {len(scenes)}")
            panels = len(studio.staging.cards_on_show())
            enlargement = _ENLARGEMENT.get(panels, _CROWDED) * (size.width() / _WIDE if panels > 1 else 1)
            own = replace(style, text=style.text * enlargement)
            yield Slide(studio, own, words, _NOTE_SIZE * style.text, _MARGIN, waiting).drawing(words)

    content = pdf_of(without_controls(title), size, pages())
    with write_atomically(path) as file:
        file.write(content)


def _describe(frame: Frame) -> list[str]:
    """What the window's bars would say, which a slide does not have."""
    document, settings = frame.document, frame.document.settings
    names = [name for name in ("nu", "depth", "splits") if settings.reads(name) and getattr(settings, name)]
    texts = [frame.run.loss.title, *(setting_text(name, getattr(settings, name)) for name in names)]
    if follows_islr(document):
        texts = [text.replace("ν", "λ") for text in texts]
    return [place_text(frame), *([document.model.name] if document.model else texts)]
