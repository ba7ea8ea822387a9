"""The second-order rule in the window, on the four doses."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gbgui.cli.run_summary import run_lines, run_record
from gbgui.document.position import Phase, Position
from gbgui.formats.report import ReportTable
from gbgui.ui.export.report_content import run_report
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.plot.marks import Polyline
from gbgui.ui.sheet.stage_model import StageModel
from tests.driving import change_settings, click, drag, example, labels, pixel
from tests.ui.pages.stages.test_tree import drawn


@pytest.fixture
def doses(window, state, settle):
    state.load(example("Four doses"), Position(1))
    settle(state)
    return window


def test_nodes_show_their_sums_and_a_row_reads_from_left_to_right(doses):
    tree, model = doses.findChild(TreePanel), doses.findChild(StageModel)
    assert {"G −4 · H 4 · S 4", "G −10.5 · H 1 · S 110.3", "G 14 · H 2 · S 98"} <= set(drawn(tree))
    click(tree.tabs.buttons[1])
    assert [tree.outline.items[2].text(n) for n in range(3, 6)] == ["6.5", "3", "14.08"]
    columns = map(model.column, range(model.columnCount()))
    assert {column.name: column.values[1] for column in columns} == pytest.approx(
        {"y": 7, "F₀": 0.5, "r": 6.5, "ℓ″": 1, "leaf": 1, "G": 14, "H": 2, "γⱼ": 7, "νγⱼ": 2.1, "F₁": 2.6}
    )


def test_pruned_splits_are_shown_with_the_gain_that_fell_short(doses, state):
    state.go(Position(2))
    tree = doses.findChild(TreePanel)
    assert {"pruned: dosage ≤ 15", "gain 58.96 < 130", "gain 68.68 < 130"} <= set(drawn(tree))
    click(tree.tabs.buttons[1])
    assert tree.outline.items[0].child(0).child(0).text(0) == "if no, pruned: dosage ≤ 30, gain 68.68 < 130"
    click(tree.tabs.buttons[2])
    assert "fell short of the least gain, 58.96 < 130" in tree.splits.summary.text()

    fit = state.frame.fit
    tables = [block.rows for block in run_report(fit, [2], 2, 4, float) if isinstance(block, ReportTable)]
    assert any(["dosage ≤ 15, of all rows (pruned)", "−2.8", "4", "1.96", "58.96"] in rows for rows in tables)
    assert any(list(rows[0][3:8]) == ["r", "curvature", "leaf", "G", "H"] for rows in tables)
    first, second, _ = json.loads(json.dumps(run_record(fit.document, fit.prepared, fit.run, [])))["stages"]
    assert [split["pruned"] for split in first["splits"] + second["splits"]] == [False, False, True, True]
    assert [leaf["score"] for leaf in first["leaves"]] == pytest.approx([110.25, 98, 56.25])
    assert ["4", "−4", "4", "4", "120.333"] in [line.split()[:5] for line in run_lines(fit.prepared, fit.run)]


def test_dragging_the_parabola_tries_a_penalty_until_it_is_adopted(doses, state, settle):
    search = doses.findChild(LineSearchPanel)
    plot = search.plot
    drag(plot, pixel(plot, *plot.picture.handles[1]), pixel(plot, -3.5, -20))
    assert state.trial_l2 == pytest.approx(2, abs=0.11)
    state.try_l2(2.0)
    assert {"γ₁ = −3.5", "νγ₁ = −1.05", "G/H = −10.5"} <= set(labels(plot))
    true, parabola = (mark for mark in plot.picture.marks if isinstance(mark, Polyline))
    assert parabola.y - true.y == pytest.approx(true.x**2)
    state.try_nu(1.0)
    tried = state.frame.vectors.after
    assert tried == pytest.approx([-3, 4, 4, -2])
    click(search.adopt)
    change_settings(state, min_gain=0.0)
    settle(state)
    assert (state.document.settings.l2, state.trial_l2) == (2, None)
    assert state.frame.vectors.after == pytest.approx(tried)


def test_the_slider_comes_only_with_the_rule_and_a_move_ends_its_trial(doses, state, settle):
    search = doses.findChild(LineSearchPanel)
    QTest.keyClick(search.penalty.slider, Qt.Key.Key_Up)
    assert state.frame.term.step.leaf_gamma[0] == pytest.approx(-10.5 / (1 + 0.1))
    state.go(Position(1, Phase.LINE_SEARCH))
    assert state.trial_l2 is None and search.penalty.isVisible() and search.penalty.slider.value() == 0
    change_settings(state, step="newton")
    settle(state)
    assert not search.penalty.isVisible()
