"""The frames of a large table, which arrive from another thread."""

import weakref

import numpy as np
import pytest

from gbgui.document.position import Phase, Position
from gbgui.ui.session import framer
from tests.driving import change_settings


@pytest.fixture(autouse=True)
def every_table_is_large(monkeypatch):
    monkeypatch.setattr(framer, "MOST_SCORES_AT_ONCE", 0)


@pytest.fixture
def shown(state, settle):
    change_settings(state, stages=10, nu=0.3, loss="huber")
    settle(state)
    positions = []
    state.frame_changed.connect(lambda: positions.append(state.frame.position))
    return positions


def test_the_next_stage_is_ready_before_it_is_asked_for(state, shown):
    state.go(Position(2, Phase.GRADIENT))
    assert shown == [Position(2, Phase.GRADIENT)]
    np.testing.assert_array_equal(state.frame.vectors.after, next(state.frame.run.replay([2])).training[0])


def test_while_the_user_moves_on_the_first_frame_stands_in_for_the_last(state, shown, settle):
    for stage in (5, 6, 8):
        state.go(Position(stage))
    assert state.updating
    settle(state)
    assert shown == [Position(5), Position(8)]
    assert state.frame.vectors.number == 8
    assert not state.updating


def test_a_frame_that_is_no_longer_wanted_is_not_shown(state, shown, settle):
    state.go(Position(5))
    state.go(Position(1))
    settle(state)
    assert shown == []


def test_a_frame_of_a_superseded_fit_is_not_shown(state, shown, settle):
    nus = []
    state.frame_changed.connect(lambda: nus.append(state.frame.vectors.nu))
    state.go(Position(5))
    change_settings(state, nu=0.2)
    settle(state)
    assert (shown, nus) == ([Position(5)], [0.2])


def test_a_dragged_nu_ends_on_its_last_value_and_is_dropped_by_a_move(state, shown, settle):
    own = state.frame.vectors
    for nu in (0.5, 0.7, 0.9):
        state.try_nu(nu)
    settle(state)
    assert state.trial_nu == 0.9
    np.testing.assert_allclose(state.frame.vectors.after - own.before, 3 * (own.after - own.before))
    state.go(Position(1, Phase.TREE))
    settle(state)
    assert (state.trial_nu, shown[-1]) == (None, Position(1, Phase.TREE))


def test_passed_stages_are_freed_without_the_garbage_collector(state, shown, settle):
    first = weakref.ref(state.frame.vectors)
    state.go(Position(5))
    settle(state)
    assert first() is None
