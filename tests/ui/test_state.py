import threading

import numpy as np
import pytest

from gbgui.core.errors import InputError
from gbgui.document.edits import DeleteRows, SetCell
from gbgui.document.position import Position
from tests.documents import document_of
from tests.driving import change_settings, example


def test_superseded_fits_are_never_shown(state, settle):
    shown = []
    state.frame_changed.connect(lambda: shown.append(state.frame.run.recipe.nu))
    for nu in (0.1, 0.2, 0.3):
        change_settings(state, nu=nu)
    settle(state)
    assert shown == [0.3]


def test_a_result_already_queued_is_dropped_with_its_task(state, settle, qtbot):
    results = []
    state.tasks.start("", lambda task: "old", results.append, key="job")
    qtbot.waitUntil(lambda: bool(results))
    state.tasks.start("", lambda task: "stale", results.append, key="job")
    for thread in threading.enumerate():
        if thread.name == "task":
            thread.join()
    state.tasks.start("", lambda task: "new", results.append, key="job")
    settle(state)
    assert results == ["old", "new"]


def test_bad_input_in_a_task_becomes_a_message(state, qtbot):
    def refuse(task):
        raise InputError("No.")

    with qtbot.waitSignal(state.tasks.refused) as refusal:
        state.tasks.start("", refuse)
    assert refusal.args == ["No."]


def test_cancel_keeps_the_stages_so_far_and_stepping_resumes(state, settle, qtbot):
    state.load(example("Claims"))
    change_settings(state, stages=10_000, depth=6)
    qtbot.waitUntil(lambda: state.frame is not None, timeout=120_000)
    state.tasks.cancel(state.tasks.running[0])
    state.tasks.close()
    reached = state.last_stage
    assert 0 < reached < 10_000
    assert not state.updating
    state.go(Position(reached + 1))
    qtbot.waitUntil(lambda: state.frame.position == Position(reached + 1))


def test_the_selection_follows_its_row_through_edits(state, settle):
    state.select(row=7)
    state.apply(DeleteRows(np.array([0, 1])))
    assert state.selection.row == 5
    state.apply(DeleteRows(np.array([5])))
    assert state.selection.row is None


def test_a_cell_edit_refits(state, settle):
    state.load(document_of(x=[1, 2, 3], y=[83, 55, 92]))
    state.apply(SetCell(1, state.document.roles.target, 65.0))
    settle(state)
    assert state.frame.run.f0[0] == pytest.approx(80)


def test_a_refusal_is_explained_and_undone(state, settle):
    change_settings(state, loss="logistic", positive="nobody")
    settle(state)
    assert state.frame is None
    assert "nobody" in state.fitter.refusal
    state.undo()
    settle(state)
    assert state.frame.position == Position(1)


@pytest.mark.parametrize("remove", [DeleteRows(np.array([0])), SetCell(0, 1, np.nan)])
def test_removing_a_row_does_not_deal_the_hold_out_anew(state, settle, remove):
    def held_out():
        settle(state)
        return set(state.frame.run.problem.ids[state.frame.run.held_out].tolist())

    state.load(document_of({"holdout": 0.3, "stages": 1}, x=range(100), y=range(100)))
    before = held_out()
    state.apply(remove)
    assert len(before) == 30
    assert len((before ^ held_out()) - {0}) <= 1
