"""AdaBoost and the margin losses in the window."""

import math

import numpy as np
import pytest

from gbgui.document.position import Phase, Position
from gbgui.ui.pages.stages.panels.data_panel import DataPanel
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.residuals_panel import ResidualsPanel
from gbgui.ui.plot.marks import Dots, Polyline, Shape
from gbgui.ui.settings.more import MoreDialog
from gbgui.ui.shell.status_bar import StatusBar
from gbgui.ui.widgets.theme import Ink
from tests.documents import document_of
from tests.driving import choose, click, example

ADABOOST = {"loss": "exponential", "step": "adaboost", "start": "zero", "nu": 1.0, "depth": 1}


@pytest.fixture
def ten_points(window, state, settle):
    state.load(example("Ten points"), Position(1))
    settle(state)


def test_misclassified_points_are_ringed_and_then_grow(window, state, ten_points):
    def drawn(shape):
        marks = window.findChild(FitPanel).plot.picture.marks
        dots = [mark for mark in marks if isinstance(mark, Dots) and mark.shape is shape]
        return {x: mark.size for mark in dots for x in mark.x.tolist()}

    assert sorted(drawn(Shape.HALO)) == [5, 7, 8]
    sizes = drawn(Shape.DISC)
    assert (sizes[5] / sizes[1]) ** 2 == pytest.approx(7 / 3, rel=0.2)
    state.go(Position(1, Phase.GRADIENT))
    assert not drawn(Shape.HALO) and len(set(drawn(Shape.DISC).values())) == 1


def test_the_table_has_signs_and_weights(window, ten_points):
    model = window.findChild(DataPanel).sheet.stage.model()
    columns = {model.heading(place).title: model.column(place).values for place in range(model.columnCount())}
    assert columns["y"][:3].tolist() == [1, 1, -1]
    assert columns["D₀"] == pytest.approx([0.1] * 10)
    assert columns["D₁"][3:5] == pytest.approx([1 / 14, 1 / 6])


@pytest.mark.parametrize(
    ("y", "status", "caption"),
    [([0, 0, 1, 1], "ending with a perfect tree", "ε = 0"), ([0, 1, 0, 1], "no better than chance", "ε = ½")],
)
def test_an_ending_is_named_and_is_no_divergence(window, state, settle, y, status, caption):
    state.load(document_of(ADABOOST, x=[1, 1, 2, 2], y=y), Position(1))
    settle(state)
    texts = window.findChild(StatusBar).activity.text()
    assert status in texts and "diverged" not in texts
    assert caption in window.findChild(LineSearchPanel).plot.picture.caption


def test_the_margin_losses_come_only_with_two_classes(window, state, settle):
    panel = window.findChild(ResidualsPanel)
    assert panel.order.findText("margin losses") < 0
    state.load(example("Ten points"), Position(1))
    settle(state)
    choose(panel.order, "margin losses")
    picture = panel.plot.picture
    curves = [mark for mark in picture.marks if isinstance(mark, Polyline)]
    at = {
        key.text: np.interp(-1, curve.x, curve.y) for key, curve in zip(picture.legend, curves, strict=False)
    }
    expected = {"0–1": 1, "exponential": math.e, "logistic": math.log2(1 + math.e), "squared": 4, "hinge": 2}
    assert at == pytest.approx(expected, rel=1e-3)
    rows = next(mark for mark in picture.marks if isinstance(mark, Dots) and mark.ink is Ink.TEXT)
    assert np.flatnonzero(rows.x < 0).tolist() == [4, 6, 7]


def test_the_preset_comes_only_with_two_classes(window, state, settle):
    dialog = MoreDialog(state, window)
    dialog.show()
    preset = dialog.presets.buttons["AdaBoost"]
    assert not preset.isVisible()
    state.load(document_of(x=range(6), y=[1, -1, 1, 1, -1, -1]))
    assert preset.isVisible() and dialog.height() < 680
    click(preset)
    settle(state)
    assert (
        state.frame.run.recipe.step == "adaboost" and state.frame.run.stages[0].terms[0].tree.leaf_count == 2
    )
    dialog.close()
