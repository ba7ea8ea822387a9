"""The step on held-out rows, in the window."""

from dataclasses import replace

import numpy as np
import pytest

from gbgui.document.document import HeldOutWhere, with_holdout_where
from gbgui.document.position import Position
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.loss_panel import LossPanel
from gbgui.ui.plot.marks import Polyline
from gbgui.ui.settings.more import MoreDialog
from gbgui.ui.widgets.theme import Ink
from tests.documents import document_of
from tests.driving import choose, drag, labels, pixel


def six_rows(held_out, copies=1, **settings):
    """The training rows give F₀ = 5 and h = ∓4, so held-out targets of 5 ∓ 4c have γ* = c."""
    document = document_of(
        {"depth": 1, "nu": 0.5, "stages": 3} | settings,
        part=(["train"] * 4 + ["test"] * 2) * copies,
        x=[1, 1, 2, 2, 1, 2] * copies,
        y=[0, 2, 8, 10, *held_out] * copies,
    )
    return replace(document, roles=with_holdout_where(document.roles, HeldOutWhere(0, "test")))


def line(plot, ink):
    return next(mark for mark in plot.picture.marks if isinstance(mark, Polyline) and mark.ink is ink)


@pytest.mark.parametrize(
    ("held_out", "best", "words"),
    [
        ((1, 9), "1", "about the same step. This one helps"),
        ((3, 7), "0.5", "50% of the training step. This one helps"),
        ((4.5, 5.5), "0.125", "This one hurts"),
        ((6, 4), "−0.25", "no step at all"),
    ],
)
def test_each_curve_has_its_own_least_point(window, state, settle, held_out, best, words):
    state.load(six_rows(held_out), Position(1))
    settle(state)
    plot = window.findChild(LineSearchPanel).plot
    assert labels(plot) == ["γ* = 1", f"held-out γ* = {best}", "taken γ = 0.5"]
    assert words in plot.picture.caption
    curve, r = line(plot, Ink.UNSEEN), held_out[1] - 5
    assert curve.y == pytest.approx(((r - 4 * curve.x) ** 2 - r**2) / 2)


def test_with_a_subsample_the_least_point_of_all_rows_is_not_called_the_stages_own(window, state, settle):
    state.load(six_rows((3, 7), copies=3, subsample=0.5), Position(1))
    settle(state)
    assert labels(window.findChild(LineSearchPanel).plot)[0].startswith("all rows' γ*")


def test_a_rule_by_leaf_scales_the_whole_update_and_a_large_table_follows_later(window, state, settle):
    state.load(six_rows((3, 7), copies=700, step="per-leaf"), Position(1))
    settle(state)
    panel = window.findChild(LineSearchPanel)
    assert labels(panel.plot) == ["t* = 2", "held-out t* = 1", "taken t = 1"]
    start = panel.plot.picture.handles[0]
    drag(panel.plot, pixel(panel.plot, *start), pixel(panel.plot, 1.6, start[1]))
    assert state.trial_nu == pytest.approx(0.8, abs=0.02)
    choose(panel.rows, "training")
    assert "leaf" in panel.plot.picture.x.label


def test_the_best_steps_are_plotted_by_stage(window, state, settle):
    panel = window.findChild(LossPanel)
    assert not panel.view.isVisible() and not window.findChild(LineSearchPanel).rows.isVisible()
    state.load(six_rows((3, 7)))
    settle(state)
    choose(panel.view, "best step")
    settle(state)
    # The held-out residual is 2, 0 and −1, while h is 4, 2 and 1.
    for ink, steps in ((Ink.UNSEEN, [0.5, 0, -1]), (Ink.TEXT, [1] * 3), (Ink.AFTER, [0.5] * 3)):
        assert line(panel.plot, ink).y == pytest.approx(steps)


def test_rows_are_held_out_by_a_column_in_the_dialog(window, state, settle):
    state.load(document_of(part=["train", "test", "train"], x=[1, 2, 3], y=[1, 2, 4]))
    dialog = MoreDialog(state, window)
    dialog.show()
    where = dialog.form.holdout_where
    choose(where.column, "part")
    settle(state)
    assert np.flatnonzero(state.frame.run.held_out).tolist() == [1] and state.document.roles.features == (1,)
    choose(where.value, "train")
    settle(state)
    assert np.flatnonzero(state.frame.run.held_out).tolist() == [0, 2]
    choose(where.column, "None")
    settle(state)
    assert state.frame.run.held_out is None and set(state.document.roles.features) == {0, 1}
    dialog.close()
