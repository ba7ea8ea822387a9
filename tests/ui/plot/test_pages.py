"""What each plot of the window shows: its ticks, its labels, and its marks measured against the ticks."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import QMenu

from gbgui.document.edits import SetCell
from gbgui.document.position import Position
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.plot.marks import Box
from gbgui.ui.plot.plot import Plot
from gbgui.ui.widgets.theme import Ink, colour
from tests.documents import document_of
from tests.driving import change_settings, channels, choose, click, drag, example, pixels
from tests.reading_plots import by_the_ticks, extent, has_ink, texts, ticks, writing

# F₀ = 25 and r = (−15, −5, 5, 15). The tree's leaves are ∓10, so with ν = ½, F₁ = (20, 20, 30, 30).
FOUR = {"x": [1, 2, 7, 8], "y": [10, 20, 30, 40]}


@pytest.fixture
def shown(window, state, settle, app):
    """`shown(page, name)` is a plot of the first stage on FOUR."""
    state.load(document_of({"nu": 0.5, "depth": 1, "stages": 4}, **FOUR), Position(1))
    settle(state)

    def find(page, name):
        window.show_page(page)
        settle(state)
        app.processEvents()
        return next(plot for plot in window.findChildren(Plot) if plot.accessibleName().startswith(name))

    return find


def assert_marks(plot, *marks):
    image = pixels(plot)
    assert [(x, y) for x, y, ink in marks if not has_ink(image, by_the_ticks(plot, x, y), ink)] == []


def test_the_residuals(shown):
    plot = shown("Stages", "Residual vectors")
    assert list(ticks(plot, "x")) == ["1", "2", "3", "4"]
    assert {"row", "residual", "R₁", "R₂", "−10", "10", "r before"} <= set(texts(plot))
    assert_marks(plot, (1.5, -10, 0), (3.5, 10, 1))
    image = pixels(plot)[int(plot.view.area.top()) : int(plot.view.area.bottom())]
    for ink, reach in ((Ink.TEXT, 15), (Ink.AFTER, 10)):
        tips = [by_the_ticks(plot, 1, value)[1] - plot.view.area.top() for value in (reach, -reach)]
        assert extent(image, ink)[1::2] == pytest.approx(tips, abs=3)


def test_the_line_search(shown):
    plot = shown("Stages", "The loss along the direction")
    assert list(ticks(plot, "x")) == ["0", "0.5", "1", "1.5", "2"]
    assert {"L(0) = 250", "γ* = 1", "L = 50", "νγ* = 0.5", "L = 100", "step size γ"} <= set(texts(plot))
    assert_marks(plot, (0, 250, Ink.TEXT), (1, 50, Ink.ACCENT), (0.5, 100, Ink.AFTER))


def test_the_fit(shown):
    plot = shown("Stages", "Fit")
    assert {"x", "y", "F₀ before", "F₁ after", "10", "40"} <= set(texts(plot))
    assert_marks(plot, (1, 10, 0), (7.99, 40, 1), (3, 20, Ink.AFTER), (6, 30, Ink.AFTER))


def test_the_loss_by_stage(shown):
    plot = shown("Stages", "Loss by stage")
    assert list(ticks(plot, "x")) == ["0", "1", "2", "3", "4"]
    assert {"stage", "L = 100"} <= set(texts(plot))
    assert_marks(plot, (1, 100, Ink.ACCENT))
    assert extent(pixels(plot), Ink.TEXT)[:2] == pytest.approx(by_the_ticks(plot, 0, 250), abs=3)


def test_the_waterfall_and_the_partial_dependence(shown, state):
    state.select(row=3)
    plot = shown("Model", "The row's score")
    assert {"F₀ = 25", "+5", "F₁ = 30", "observed y = 40"} <= set(texts(plot))
    assert_marks(plot, (0, 25, Ink.TEXT), (0.8, 25.5, Ink.AFTER), (0.8, 28.5, Ink.AFTER))
    plot = shown("Model", "Partial dependence")
    assert extent(pixels(plot), Ink.AFTER)[1::2] == pytest.approx(
        [by_the_ticks(plot, 1, score)[1] for score in (30, 20)], abs=2
    )


@pytest.mark.parametrize("size", [(1280, 720), (1440, 900)])
@pytest.mark.parametrize("row", [0, 3])
@pytest.mark.parametrize("stage", [1, 4])
def test_no_label_of_the_waterfall_lies_on_a_bar(window, shown, state, settle, size, row, stage):
    window.resize(*size)
    state.go(Position(stage))
    state.select(row=row)
    settle(state)
    plot = shown("Model", "The row's score")
    bars = [
        QRectF(*(QPointF(*plot.view.pixel(x, y)) for x, y in zip(mark.x, mark.y, strict=True))).normalized()
        for mark in plot.picture.marks
        if isinstance(mark, Box) and mark.ink is Ink.AFTER
    ]
    assert len(bars) == stage
    assert sum(text.startswith("F") for text in texts(plot)) == 2
    assert not [each.text for each in writing(plot) if any(map(each.box.intersects, bars))]


def test_the_lab(shown):
    """It opens on r = (3, −1, 2) and h = (2, 0, 1)."""
    plot = shown("Lab", "The loss along h")
    assert {"L(0) = 7", "γ* = 1.6", "L = 0.6"} <= set(texts(plot))
    assert_marks(plot, (0, 7, Ink.TEXT), (1.6, 0.6, Ink.ACCENT))
    assert_marks(shown("Lab", "r and h"), (1, 1, 0), (3, 0.5, 0))
    plot = shown("Lab", "The plane")
    assert {"r", "h", "γ*h", "r − γ*h"} <= set(texts(plot))
    # Drawn to scale, r rises √1.2 over a run of 8/√5.
    left, top, right, bottom = extent(pixels(plot)[:, : int(plot.view.pixel(2.5, 0)[0])], Ink.TEXT)
    assert (bottom - top - 3) / (right - left - 3) == pytest.approx(1.2**0.5 * 5**0.5 / 8, abs=0.02)


def test_reused_items_leave_nothing_of_the_last_picture_on_screen(window, state, settle, app):
    """The screen, of which only what changed is repainted, against the same picture in a new plot."""
    changes = [
        window.stepping.next_stage.trigger,
        *[window.stepping.step.trigger] * 3,
        lambda: state.select(row=2),
        lambda: state.apply(SetCell(0, state.document.roles.target, 300.0)),
        lambda: change_settings(state, holdout=0.25),
        lambda: choose(window.findChild(FitPanel).way, "model over"),
        lambda: choose(window.findChild(FitPanel).way, "fitted against"),
        window.findChild(QAction, "dark").trigger,
        window.findChild(QAction, "larger_text").trigger,
        lambda: window.resize(1300, 760),
        lambda: state.load(example("Claims"), Position(2)),
        window.stepping.next_stage.trigger,
    ]
    for number, change in enumerate(changes):
        change()
        settle(state)
        plots = [plot for plot in window.findChildren(Plot) if plot.isVisible()]
        assert len(plots) >= 3
        for plot in plots:
            plot.refit()
        for _ in range(3):
            app.processEvents()
        screen = channels(window.screen().grabWindow(window.winId()).toImage())
        for plot in plots:
            new, (left, top) = Plot("new"), plot.mapTo(window, QPoint()).toTuple()
            new.resize(plot.size())
            new.show_picture(plot.picture)
            on_screen = screen[top : top + plot.height(), left : left + plot.width()]
            assert np.abs(on_screen - pixels(new)).max() <= 10, (number, plot.accessibleName())
            new.deleteLater()


def test_a_right_click_on_a_plot_opens_its_cards_menu(shown, app):
    plot = shown("Stages", "The loss along the direction")
    for _, box in writing(plot):
        at = box.center().toPoint()
        app.sendEvent(
            plot.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, plot.mapToGlobal(at))
        )
        menu = app.activePopupWidget()
        assert isinstance(menu, QMenu) and menu.actions()[0].text() == "Fill the window"
        menu.close()


@pytest.mark.parametrize("way", ["model over", "leaf regions over", "target and F", "fitted against"])
def test_rows_at_one_point_can_each_be_seen_and_clicked(window, state, settle, way):
    table = {"a": [3, 3, 3, 1, 5, 6], "b": [2, 2, 2, 1, 4, 5], "y": [30, 30, 30, 10, 50, 60]}
    state.load(document_of(**table), Position(1))
    settle(state)
    panel = window.findChild(FitPanel)
    choose(panel.way, way)
    plot, rows, spots = panel.plot, panel.plot.picture.rows, []
    for row in range(3):
        spots.append(np.add(by_the_ticks(plot, rows.x[row], rows.y[row]), rows.offsets[row] * (1, -1)))
    assert all(np.hypot(*(one - other)) > 7 for one, other in combinations(spots, 2))
    fills = {tuple(pixels(plot)[int(y), int(x)]) for x, y in spots}
    assert len(fills) == 1 and colour(Ink.CARD).getRgb()[:3] not in fills
    assert tuple(pixels(plot)[int(spots[0][1]) - 25, int(spots[0][0])]) not in fills
    for row, spot in enumerate(spots):
        click(plot, QPointF(*spot).toPoint())
        assert state.selection.row == row
    if plot.picture.handles:
        drag(plot, start := QPointF(*spots[2]).toPoint(), start - QPoint(0, 30))
        assert (state.document.table.columns[2].values[:3] > 30).tolist() == [False, False, True]


@pytest.mark.parametrize("levels", [["low", "high"], [0, 1]])
def test_a_crowd_on_few_values_fills_its_cells_of_the_map(window, state, settle, levels):
    a, b = np.random.default_rng(0).integers(0, 2, (2, 3000))
    state.load(document_of(a=np.take(levels, a), b=np.take(levels, b), y=a + 2 * b), Position(1))
    settle(state)
    panel = window.findChild(FitPanel)
    choose(panel.way, "model over")
    rows = panel.plot.picture.rows
    squares, *_ = np.histogram2d(rows.x, rows.y, np.array([-0.32, 0, 0.32, 0.68, 1, 1.32]))
    assert np.delete(np.delete(squares, 2, 0), 2, 1).min() > 100
