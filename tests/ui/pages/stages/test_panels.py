"""The opening example's stage 2 has L(0) ≈ 323.6, h ≈ (−7.058, 0.2639, 8.625) and ν = 0.5."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSlider

from gbgui.document.edits import SetCell
from gbgui.document.position import Position
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.loss_panel import LossPanel
from gbgui.ui.pages.stages.panels.residuals_panel import ResidualsPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.plot.marks import Polyline, Tiles
from gbgui.ui.widgets.entry_dialog import EntryDialog
from gbgui.ui.widgets.theme import Ink
from tests.documents import document_of
from tests.driving import (
    LEFT,
    change_settings,
    choose,
    click,
    drag,
    example,
    inked,
    labels,
    pixel,
    pixels,
    press,
)


@pytest.fixture
def second(window):
    press(window, "Shift+Right")
    return window


def leaf_pixel(window, leaf):
    diagram = window.findChild(TreePanel).diagram
    box = diagram.drawing.layout.rects[window.state.frame.term.tree.leaf_nodes[leaf]]
    return diagram.mapFromScene(box.center())


def set_leaf(window, leaf, text):
    QTest.mouseDClick(window.findChild(TreePanel).diagram.viewport(), LEFT, pos=leaf_pixel(window, leaf))
    dialog = [each for each in window.findChildren(EntryDialog) if each.isVisible()][-1]
    QTest.keyClicks(dialog.entry, text + "\r")
    return dialog


def test_the_line_search_marks_its_three_points(second):
    plot = second.findChild(LineSearchPanel).plot
    assert labels(plot) == ["L(0) ≈ 323.6", "νγ* = 0.5\nL ≈ 118.5", "γ* = 1\nL ≈ 50.12", "slope −A"]
    assert "γ* is 1 because" in plot.picture.caption
    assert min(inked(plot, ink) for ink in (Ink.ACCENT, Ink.AFTER, Ink.TEXT)) > 50


def test_stage_zero_shows_the_loss_of_a_constant_least_at_the_mean(window):
    press(window, "Home")
    plot = window.findChild(LineSearchPanel).plot
    curve = next(mark for mark in plot.picture.marks if isinstance(mark, Polyline))
    assert curve.x[np.argmin(curve.y)] == pytest.approx(913 / 12)
    assert labels(plot)[0].startswith("F₀ ≈ 76.08")


def test_dragging_the_step_previews_it_on_a_still_curve_until_adopted(second, state, settle):
    panel, run = second.findChild(LineSearchPanel), state.frame.run
    view = panel.plot.view
    drag(panel.plot, pixel(panel.plot, *panel.plot.picture.handles[0]), pixel(panel.plot, 0.8, 200))
    assert state.trial_nu == pytest.approx(0.8, abs=0.011)
    assert (panel.plot.view.x, panel.plot.view.y, state.document.settings.nu) == (view.x, view.y, 0.5)
    shown, nu = second.findChild(ResidualsPanel).residuals, state.trial_nu
    assert shown.after == pytest.approx(shown.before - nu * shown.h[shown.leaf])
    assert state.frame.fit.run is run
    click(panel.adopt)
    settle(state)
    assert (state.frame.run.recipe.nu, state.trial_nu) == (nu, None)


def test_one_selection_links_the_panels(second, state):
    residuals, fit, tree = (second.findChild(panel) for panel in (ResidualsPanel, FitPanel, TreePanel))
    click(residuals.plot, pixel(residuals.plot, residuals.residuals.places[7], 5))
    assert state.selection.row == 7
    assert inked(tree.diagram, Ink.ACCENT) > 50
    click(fit.plot, pixel(fit.plot, 27, 57))
    assert state.selection.row == residuals.residuals.selected == 2
    click(tree.diagram.viewport(), leaf_pixel(second, 1))
    assert residuals.residuals.lit_leaves == range(1, 2)
    click(tree.diagram.viewport(), QPoint(3, 100))
    assert inked(tree.diagram, Ink.ACCENT) == 0


def test_the_outline_gives_merged_rules(window, state, settle):
    state.load(document_of({"stages": 1, "depth": 2, "nu": 0.5}, age=[20, 40, 50, 60], y=[0, 30, 10, 10]))
    settle(state)
    tree = window.findChild(TreePanel)
    click(tree.tabs.buttons[1])
    rows = [[item.text(column) for column in range(5)] for item in tree.outline.items.values()]
    assert ["30 < age ≤ 45", "R₂", "1", "17.5", "8.75"] in rows


def test_why_this_split_follows_the_selected_node(second, state):
    tree = second.findChild(TreePanel)
    click(tree.tabs.buttons[2])
    assert tree.splits.region.text() == "Splitting all rows"
    state.select(row=7)
    assert tree.splits.region.text() == "Splitting age > 38"


def test_a_deep_tree_starts_legible_and_can_be_fitted(window, state, settle):
    state.load(example("A surface"))
    change_settings(state, depth=6, stages=2)
    settle(state)
    diagram = window.findChild(TreePanel).diagram
    assert state.frame.term.tree.leaf_count > 50
    assert diagram.transform().m11() >= 0.8
    boxes = list(diagram.drawing.layout.rects.values())
    assert not any(a.intersects(b) for i, a in enumerate(boxes) for b in boxes[:i])
    before = diagram.viewportTransform()
    drag(diagram.viewport(), QPoint(200, 150), QPoint(200, 50))
    assert diagram.viewportTransform().dy() == pytest.approx(before.dy() - 100)
    assert state.selection.node is None
    click(diagram.fit_button)
    assert (
        diagram.rect()
        .adjusted(-1, -1, 1, 1)
        .contains(diagram.viewportTransform().mapRect(diagram.drawing.layout.bounds).toRect())
    )


def test_a_changed_leaf_moves_gamma_and_is_dropped_with_its_tree(window, state, settle):
    state.load(document_of({"stages": 2, "depth": 1}, x=[1, 2, 3, 4], y=[4, 0, -2, -2]))
    settle(state)
    dialog = set_leaf(window, 0, "many")
    assert dialog.problem.isVisible()
    dialog.reject()
    # r = (4, 0, −2, −2) and h = (2, −4/3, −4/3, −4/3) give A = 40/3 and B = 28/3.
    set_leaf(window, 0, "2")
    settle(state)
    assert state.frame.term.step.gamma == pytest.approx(10 / 7)
    assert "γ* ≈ 1.429" in labels(window.findChild(LineSearchPanel).plot)[2]
    assert window.findChild(TreePanel).diagram.drawing.boxes[1].edited
    state.apply(SetCell(3, state.document.roles.target, 50.0))
    settle(state)
    assert state.document.leaf_edits == ()
    assert "Dropped 1 changed leaf value" in window.status.message.text()
    state.undo()
    settle(state)
    assert state.frame.term.step.gamma == pytest.approx(10 / 7)
    set_leaf(window, 0, "-9")
    settle(state)
    assert window.findChild(LineSearchPanel).plot.picture.caption.startswith("Uphill")


def test_axes_hold_still_until_asked_to_fit(window):
    plot = window.findChild(ResidualsPanel).plot
    span = plot.view.y
    press(window, "End")
    assert plot.view.y == span
    click(plot.refit_button)
    assert np.ptp(plot.view.y) < np.ptp(span) / 10


def test_dragging_a_point_changes_its_target_as_one_edit(window, state, settle):
    plot = window.findChild(FitPanel).plot
    drag(plot, pixel(plot, 49, 96), pixel(plot, 49, 70))
    settle(state)
    assert state.frame.run.problem.y[7] == pytest.approx(70, abs=0.5)
    state.undo()
    settle(state)
    assert (state.frame.run.problem.y[7], state.history.undo_label) == (96, None)


def test_one_feature_gives_a_staircase(window, state, settle):
    state.load(example("Rent, squared"), Position(3))
    settle(state)
    marks = window.findChild(FitPanel).plot.picture.marks
    stairs = [mark for mark in marks if isinstance(mark, Polyline)][-1]
    assert stairs.x[1:-1].tolist() == [825, 825, 925, 925]
    assert stairs.y[::2] == pytest.approx([1195.416667, 1349.583333, 2000])


@pytest.mark.parametrize("title", ["A surface", "Two classes"])
def test_the_region_map_puts_each_row_in_its_own_leaf(window, state, settle, title):
    state.load(example(title), Position(3))
    settle(state)
    panel = window.findChild(FitPanel)
    assert panel.way.currentText() == "model over"
    choose(panel.way, "leaf regions")
    tiles = next(mark for mark in panel.plot.picture.marks if isinstance(mark, Tiles))
    x, y = (feature.values for feature in state.frame.run.problem.features)
    cells = np.searchsorted(tiles.y_edges[1:-1], y), np.searchsorted(tiles.x_edges[1:-1], x)
    assert tiles.shades[cells].tolist() == state.frame.vectors.leaf.tolist()


def test_actual_against_expected_is_weighted_by_exposure(window, state, settle):
    columns = {"area": list("aabb"), "e": [1, 3, 2, 2], "y": [2, 2, 0, 1]}
    state.load(document_of({"loss": "poisson", "stages": 1}, **columns), Position(0))
    settle(state)
    panel = window.findChild(FitPanel)
    choose(panel.way, "actual and expected")
    expected, actual = panel.plot.picture.marks[-2:]
    assert (actual.y, expected.y) == (pytest.approx([1, 0.25]), pytest.approx([5 / 8, 5 / 8]))


def test_many_rows_are_aggregated_and_keep_a_lone_outlier(window, state, settle):
    x = np.arange(6000)
    y = np.where(x == 4321, 1000, x % 7)
    state.load(document_of({"stages": 1, "min_leaf": 500}, x=x.tolist(), y=y.tolist()), Position(0))
    settle(state)
    for plot, at in ((window.findChild(FitPanel).plot, 1000), (window.findChild(ResidualsPanel).plot, 997)):
        spot = pixel(plot, 4321, at)
        assert pixels(plot)[spot.y() - 3 : spot.y() + 4, spot.x() - 3 : spot.x() + 4].min() < 190
        click(plot, spot)
        assert state.selection.row == 4321
        state.select()


def test_a_click_on_the_loss_jumps_to_that_stage(window, state):
    plot = window.findChild(LossPanel).plot
    click(plot, pixel(plot, 11.2, 400))
    assert state.frame.position == Position(11)


@pytest.mark.parametrize(("holdout", "name"), [(0.0, "cross-validated"), (0.3, "held out")])
def test_the_best_stage_on_unseen_rows_is_one_click_away(window, state, qtbot, holdout, name):
    state.load(example("A run that overfits"))
    change_settings(state, holdout=holdout, stages=40)
    panel = window.findChild(LossPanel)
    qtbot.waitUntil(lambda: state.frame is not None and not state.tasks.running, timeout=120_000)
    curves = panel.curves
    assert (curves.unseen_name, len(curves.unseen)) == (name, 41)
    click(panel.best)
    assert 0 < state.frame.position.stage == np.argmin(curves.unseen) < 40
    assert curves.training[0] == pytest.approx(curves.unseen[0], rel=0.5)
    assert (inked(window.findChild(ResidualsPanel).plot, Ink.UNSEEN) > 0) == bool(holdout)


def test_a_drag_of_the_nu_slider_ends_on_its_last_value_as_one_edit(window, state, settle):
    slider = window.findChild(QSlider, "nu_slider")
    slider.setSliderDown(True)
    for notch in range(40, 20, -1):
        slider.setValue(notch)
    slider.setSliderDown(False)
    settle(state)
    assert state.frame.run.recipe.nu == 0.21
    state.undo()
    assert (state.document.settings.nu, state.history.undo_label) == (0.5, None)


def test_undoing_a_typo_brings_the_axes_back(window, state, settle):
    plots = [window.findChild(panel).plot for panel in (ResidualsPanel, FitPanel)]
    spans = [plot.view.y for plot in plots]
    state.apply(SetCell(0, state.document.roles.target, 5500.0))
    settle(state)
    state.undo()
    settle(state)
    assert [plot.view.y for plot in plots] == spans
