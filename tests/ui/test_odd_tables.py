"""Every view of every odd table and every loss must draw, and say something sensible."""

import pytest

from gbgui.core.losses import LOSSES
from gbgui.document.edits import DeleteRows
from gbgui.document.position import Phase, Position
from gbgui.document.settings import steps_for
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.residuals_panel import ResidualsPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from tests.documents import document_of
from tests.driving import change_settings, choose, labels

ODD = {
    "one row": ({}, {"x": [1], "y": [5]}, "No direction"),
    "two rows": ({}, {"x": [1, 2], "y": [5, 7]}, "γ* is 1"),
    "three rows": ({}, {"x": [1, 2, 3], "k": ["<15.75", "&", "<b>"], "y": [83, 55, 92]}, "γ* is 1"),
    "constant target": ({}, {"x": [1, 2, 3], "y": [0.1, 0.1, 0.1]}, "No direction"),
    "converged": ({"nu": 1.0}, {"x": [1, 2, 3], "y": [0.3, 0.1, 0.7]}, "No direction"),
    "no usable feature": ({}, {"x": [4, 4, 4], "y": [1, 2, 6]}, "No direction"),
    "gaps": ({}, {"x": [1, None, 3, 4], "k": ["a", "b", None, "a"], "y": [1, 9, 4, None]}, "γ* is 1"),
    "dates": ({}, {"d": ["2020-01-31", "2021-05-18", None], "x": [2, 1, 3], "y": [1, 9, 4]}, "γ* is 1"),
    "huge": ({}, {"x": [1e140, 2e140, -1e140], "z": [1, 2, 3], "y": [1e140, -3e140, 2e139]}, "γ* is 1"),
    "tiny": ({}, {"x": [1e-140, 2e-140, 3e-140], "y": [1e-120, 3e-120, 7e-120]}, "γ* is 1"),
    "far from zero": ({}, {"x": [1e15, 1e15 + 2, 1e15 + 4], "y": [1e9, 1e9 + 1, 1e9 + 5]}, "γ* is 1"),
}


def show_every_view(window):
    fit, residuals, tree = (window.findChild(panel) for panel in (FitPanel, ResidualsPanel, TreePanel))
    for panel, choice in ((fit, fit.way), (residuals, residuals.order)):
        for index in reversed(range(choice.count())):
            choose(choice, choice.itemText(index))
            panel.grab()
    for tab in reversed(tree.tabs.buttons):
        tab.click()
        tree.grab()
    window.grab()


@pytest.mark.parametrize("name", ODD)
def test_odd_tables(window, state, settle, name):
    settings, columns, verdict = ODD[name]
    state.load(document_of({"stages": 3, **settings}, **columns))
    settle(state)
    state.select(row=0)
    for position in (Position(0), Position(1, Phase.TREE), Position(3)):
        state.go(position)
        show_every_view(window)
    plot = window.findChild(LineSearchPanel).plot
    assert plot.picture.caption.startswith(verdict)
    assert not any("undefined" in text or "∞" in text for text in labels(plot))


def test_a_table_with_no_rows_says_so_and_recovers(window, state, settle):
    state.apply(DeleteRows(state.document.table.row_ids))
    settle(state)
    window.grab()
    assert "no rows" in window.findChild(TreePanel).card.message.text()
    assert not window.stepping.step.isEnabled()
    state.undo()
    settle(state)
    assert window.stepping.step.isEnabled()


@pytest.mark.parametrize("loss", LOSSES)
def test_every_loss_under_every_step_rule(window, state, settle, loss):
    y = [0, 1, 0, 0, 1, 1, 0, 1] if loss in ("logistic", "exponential") else [1, 4, 2, 2, 9, 5, 3, 7]
    y = "abaacbca" if loss == "softmax" else y
    state.load(
        document_of({"stages": 2, "depth": 1, "loss": loss}, x=range(8), z=[3, 1, 4, 1, 5, 9, 2, 6], y=y)
    )
    state.select(row=4)
    plot = window.findChild(LineSearchPanel).plot
    for step in steps_for(loss):
        change_settings(state, step=step)
        settle(state)
        window.grab()
        term, (gamma, _) = state.frame.term, plot.picture.handles[0]
        leaf = state.frame.vectors.leaf[4]
        assert gamma * (1 if term.step.gamma is None else term.h[leaf]) == pytest.approx(term.update[leaf])
        is_newton = state.frame.run.recipe.step == "newton"
        assert ("Newton's parabola" in [key.text for key in plot.picture.legend]) == is_newton
    change_settings(state, subsample=0.6, holdout=0.25, seed=1)
    settle(state)
    state.go(Position(0))
    window.grab()
    state.go(Position(2))
    show_every_view(window)
    assert {"held out", "not drawn"} < {
        key.text for key in window.findChild(ResidualsPanel).plot.picture.legend
    }
