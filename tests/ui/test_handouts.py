import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QProgressDialog

from gbgui.document.position import Phase, Position
from gbgui.document.scenes import SetScenes, scene_of
from gbgui.lessons.course import LESSONS
from gbgui.ui.export.images import Drawing
from gbgui.ui.export.options import StyleDialog
from gbgui.ui.plot.plot import Plot
from gbgui.ui.shell.handouts import deck
from gbgui.ui.shell.handouts.slide import Slide
from gbgui.ui.shell.handouts.studio import Studio
from gbgui.ui.widgets.controls import Choice
from tests.driving import change_settings, choose, example


@pytest.fixture
def export(window, monkeypatch, tmp_path):
    """Fills in the dialog and presses Save."""

    def export(name, stages=None, **choices):
        path = tmp_path / ("out.pdf" if name == "export_slides" else "out.gif")
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        window.findChild(QAction, name).trigger()
        dialog = window.findChildren(StyleDialog)[-1]
        if stages:
            dialog.stages.setText(stages)
        for choice in dialog.findChildren(Choice):
            if text := choices.get(choice.accessibleName().split()[-1].lower()):
                choose(choice, text)
        dialog.buttons.accepted.emit()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not any(isinstance(each, Studio) for each in QApplication.topLevelWidgets())
        return path

    return export


@pytest.fixture
def writing(monkeypatch):
    """The text of each slide, read from an SVG of the drawing that goes into the PDF."""
    slides, pdf_of = [], deck.pdf_of

    def read(page: Drawing):
        slides.append(" ".join(re.findall(r">([^<]*)</text>", page.svg().decode())))
        return page

    monkeypatch.setattr(deck, "pdf_of", lambda title, size, pages: pdf_of(title, size, map(read, pages)))
    return slides


def test_slides_show_each_scene_as_vectors_and_leave_the_user_where_they_were(window, state, export, writing):
    own, tree = scene_of(state.document), ("Tree and leaf regions",)
    scenes = (
        replace(own, position=Position(1, Phase.TREE), panels=tree, note="<b>Splits</b>"),
        replace(own, settings=replace(own.settings, nu=0.25), position=Position(2), note="Slower"),
        replace(own, position=Position(2), page="Validate", panels=("Metrics",)),
    )
    state.apply(SetScenes(scenes))
    state.select(row=2)
    before = state.document, state.history.undo_label, state.frame, state.selection, window.page_title
    content = export("export_slides", size="4:3").read_bytes()
    assert (
        state.document,
        state.history.undo_label,
        state.frame,
        state.selection,
        window.page_title,
    ) == before
    assert re.findall(rb"/MediaBox \[0 0 (\d+)\.?0* (\d+)", content) == [(b"720", b"540")] * 3
    assert b"/Subtype /Image" not in content
    first, second, third = writing
    assert "&lt;b&gt;Splits" in first and "Stage 1, tree" in first and "Residual" not in first
    assert "Slower" in second and "ν = 0.25" in second and "Residual" in second and "2 / 3" in second
    assert "RMSE" in third and "out of fold" in third


def test_a_lesson_exports_with_its_headings(window, state, settle, export, writing, monkeypatch):
    window.findChild(QAction, "lesson_1").trigger()
    settle(state)
    scenes = LESSONS[0].scenes[:3]
    monkeypatch.setattr(type(window.scenes.lesson), "scenes", scenes)
    export("export_slides")
    assert all(each.heading in text for each, text in zip(scenes, writing, strict=True))


def test_a_short_table_is_whole_on_a_slide_with_large_text(state, export, writing):
    state.apply(SetScenes((replace(scene_of(state.document), panels=("Data",), note="All twelve"),)))
    export("export_slides", text="Largest")
    assert " 12 " in writing[0] and "Not shown" not in writing[0]


def test_slides_need_scenes(window):
    window.findChild(QAction, "export_slides").trigger()
    box = window.findChild(QMessageBox)
    assert "Add this view as a scene" in box.text()
    box.close()


def test_an_animation_has_a_frame_for_each_phase_on_the_same_axes(window, state, settle, export, monkeypatch):
    state.load(example("A curve"), Position(5))
    # Whole steps from zero carry the residuals well past where they began.
    change_settings(state, start="zero", nu=1.0, stages=5)
    settle(state)
    spans, frame, drawing = set(), state.frame, Slide.drawing

    def watch(slide, *arguments, **named):
        plot = next(each for each in slide._studio.findChildren(Plot) if each.isVisible())
        spans.add((plot.view.x, plot.view.y))
        return drawing(slide, *arguments, **named)

    monkeypatch.setattr(Slide, "drawing", watch)
    path = export("export_animation", "0-2", show="Residual", size="4:3", **{"for": "Each phase"})
    with Image.open(path) as gif:
        frames = [np.array(each.convert("RGB")) for each in ImageSequence.Iterator(gif)]
    assert np.shape(frames) == (9, 720, 960, 3)
    assert len({each.tobytes() for each in frames}) == 9
    assert len(spans) == 1
    assert state.frame is frame


def test_too_many_frames_are_refused_at_once(window, state, settle, export):
    change_settings(state, stages=130)
    settle(state)
    assert not export("export_animation", "0-125", **{"for": "Each phase"}).exists()
    dialog = window.findChild(StyleDialog)
    assert "501 frames" in dialog.problem.text()
    dialog.reject()


def test_cancel_writes_nothing(window, export, monkeypatch, tmp_path):
    drawing = Slide.drawing

    def cancel(*arguments, **named):
        window.findChild(QProgressDialog).cancel()
        return drawing(*arguments, **named)

    monkeypatch.setattr(Slide, "drawing", cancel)
    export("export_animation", "0-1", show="Fit")
    assert not list(tmp_path.glob("*out*"))
