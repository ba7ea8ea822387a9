"""Clicks, drags, pans and zooms."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from gbgui.ui.plot.marks import Dots
from gbgui.ui.plot.picture import Axis, Picture
from gbgui.ui.widgets.theme import Ink
from tests.driving import LEFT, click, drag, pixel, pixels
from tests.reading_plots import by_the_ticks, has_ink, ticks

PICTURE = Picture(
    Axis("x", (0, 10)),
    Axis("y", (0, 60)),
    [Dots(4, 30, Ink.AFTER, 12)],
    hold="held",
    handles=[(9, 9), (4, 30)],
)


def turn_wheel(app, plot, at, notches):
    still = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    event = QWheelEvent(
        QPointF(at), QPointF(plot.mapToGlobal(at)), QPoint(), QPoint(0, 120 * notches), *still
    )
    app.sendEvent(plot.viewport(), event)


def test_a_click_on_a_dot_or_beside_it_is_reported_in_the_datas_units(plot):
    plot.show_picture(PICTURE)
    clicks = []
    plot.clicked.connect(lambda *at: clicks.append(at))
    for at in ((4, 30), (8, 50)):
        click(plot, QPointF(*by_the_ticks(plot, *at)).toPoint())
        assert clicks.pop() == pytest.approx(at, rel=0.015)


def test_a_handle_is_dragged_while_the_axes_stay_still(plot):
    plot.show_picture(PICTURE)
    moves, drops, before, end = [], [], ticks(plot, "y"), pixel(plot, 6, 50)
    plot.dragged.connect(lambda *move: moves.append(move))
    plot.dropped.connect(drops.append)
    QTest.mouseMove(plot.viewport(), pixel(plot, 4, 30))
    assert plot.viewport().cursor().shape() == Qt.CursorShape.OpenHandCursor
    drag(plot, pixel(plot, 4, 30), end, release=False)
    plot.show_picture(replace(PICTURE, y=Axis("y", (0, 600))))
    assert (moves[-1], drops, ticks(plot, "y")) == (pytest.approx((1, 6, 50), rel=0.01), [], before)
    QTest.mouseRelease(plot.viewport(), LEFT, pos=end)
    assert drops == [1] and "600" in ticks(plot, "y")


def test_a_pan_carries_marks_and_ticks_and_lasts_until_the_axes_are_fitted(plot):
    plot.show_picture(PICTURE)
    x, y = by_the_ticks(plot, 4, 30)
    drag(plot, QPoint(100, 100), QPoint(160, 130))
    plot.show_picture(PICTURE)
    assert by_the_ticks(plot, 4, 30) == pytest.approx((x + 60, y + 30), abs=2)
    assert has_ink(pixels(plot), (x + 60, y + 30), Ink.AFTER)
    click(plot.refit_button)
    assert has_ink(pixels(plot), (x, y), Ink.AFTER) and plot.refit_button.isHidden()


def test_the_wheel_zooms_about_the_pointer_and_never_past_what_can_be_drawn(app, plot):
    plot.show_picture(PICTURE)
    at = pixel(plot, 4, 30)
    turn_wheel(app, plot, at, 4)
    assert 2 < plot.view.x[1] - plot.view.x[0] < 5
    assert has_ink(pixels(plot), at.toTuple(), Ink.AFTER)
    for _ in range(40):
        turn_wheel(app, plot, at, 5)
    assert len(ticks(plot, "x")) >= 2


def test_the_plots_tooltip_shows_over_its_marks(app, qtbot, plot):
    plot.show_picture(PICTURE)
    plot.setToolTip("Drag a point.")
    at = pixel(plot, 4, 30)
    app.sendEvent(plot.viewport(), QHelpEvent(QEvent.Type.ToolTip, at, plot.mapToGlobal(at)))
    assert QToolTip.text() == "Drag a point."
    QToolTip.hideText()
    qtbot.waitUntil(lambda: not QToolTip.isVisible())
