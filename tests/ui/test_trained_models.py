"""The pages, with a trained model in place of our own trees."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

from gbgui.document.edits import SetCell
from gbgui.document.model_opening import open_model
from gbgui.document.position import Phase, Position
from gbgui.formats.models import model_from_object
from gbgui.formats.working_table import working_columns
from gbgui.lessons.lab import lab_for_stage
from gbgui.lessons.model.new_row import NewRow
from gbgui.lessons.model.trace import trace_row
from gbgui.ui.export.report_content import run_report
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.loss_panel import LossPanel
from gbgui.ui.pages.stages.panels.residuals_panel import ResidualsPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.plot.images import cloud_pixels
from gbgui.ui.plot.marks import Cloud
from tests.driving import choose, click
from tests.trained_models import expected, opened, table_of, with_roles

ONLY_OURS = re.compile(r"leaf.s mean|leaf mean|h, the tree's value|fixed rule|ν × 1|fits a tree|exact splits")


@pytest.fixture
def show(window, settle, model_cases):
    def load(name, table="table.csv"):
        window.state.load(opened(model_cases, name, table))
        settle(window.state)
        return window.state

    return load


@pytest.mark.parametrize("name", ["catboost-1.2.10/squared.json", "lightgbm-4.7.0/softmax.txt"])
def test_nothing_claims_what_only_holds_for_our_trees(window, show, settle, name):
    state, said = show(name, "sample.csv"), []
    for position in (Position(0), *(Position(2, phase) for phase in Phase)):
        state.go(position)
        said += [window.findChild(kind).plot.picture for kind in (LineSearchPanel, ResidualsPanel)]
        said += [window.findChild(TreePanel).card.message.text(), window.status.summary.text()]
    stage = window.data_panel.sheet.stage.model()
    said += [stage.heading(place).tip for place in range(stage.columnCount())]
    said += run_report(state.frame.fit, [0, 1], 2, 4, lambda _: None, explained=())
    assert ONLY_OURS.findall(repr(said)) == []
    assert "leaf value ÷ ν" in repr(said) and f"× {state.frame.library}'s whole step" in repr(said)


def test_the_bar_names_the_model_and_stepping_ends_with_it(window, show):
    state = show("lightgbm-4.7.0/squared.txt")
    assert window.settings.model.name.text() == "squared.txt" and window.settings.model.isVisible()
    assert not any(window.findChild(QWidget, name).isVisible() for name in ("loss", "step", "nu", "more"))
    window.stepping.run_to_end.trigger()
    end = state.position
    window.stepping.step.trigger()
    state.leaf_edit_requested.emit()
    assert (state.position, state.history.undo_label, window.findChild(QWidget, "entry")) == (end, None, None)


def test_the_bar_cannot_rename_a_models_positive_class(window, show):
    show("lightgbm-4.7.0/logistic.txt")
    positive = window.settings.findChild(QWidget, "positive")
    assert positive.isVisible() and not positive.isEnabled()


def test_fitting_its_like_shows_their_curve(window, show, settle):
    state = show("xgboost-3.4.1/spw.json")
    click(window.settings.model.fit)
    settle(state)
    legend = [key.text for key in window.findChild(LossPanel).plot.picture.legend]
    assert legend == ["now: gbgui (training)", "held out", "pinned: XGBoost"]
    assert window.findChild(QWidget, "loss").isVisible()


def test_several_trees_a_stage_add_up(window, show, model_cases):
    state, margins = show(name := "xgboost-3.4.1/forest.json"), expected(model_cases / name)
    state.go(Position(2))
    first, run = state.frame.term, state.frame.run
    choose(window.findChild(TreePanel).part, "2 of")
    assert state.frame.term is run.stages[1].terms[len(run.f0)] is not first
    columns = working_columns(run, 2, state.frame.vectors)
    np.testing.assert_allclose(columns["F_before"] + run.recipe.nu * columns["h"], columns["F_after"])
    trace = trace_row(state.frame.prepared, run, 2, NewRow(0).within(state.document.table), part=1)
    assert (trace.stages, trace.leaves[1]) == (2, state.frame.vectors.leaf[0])
    assert trace.score == pytest.approx(state.frame.vectors.after[0])
    assert state.frame.vectors.after[margins[1][0]] == pytest.approx(margins[2][1, 0, 0])


def test_an_edited_cell_moves_its_row(show, settle):
    state = show("lightgbm-4.7.0/squared.txt", "sample.csv")
    split, before = state.frame.term.tree.nodes[0].split, state.frame.vectors.leaf.copy()
    assert lab_for_stage(state.frame.run, 1).leaves == ""
    state.apply(SetCell(0, state.frame.prepared.columns[split.feature].id, split.threshold + 1))
    settle(state)
    assert before[0] not in (right := state.frame.term.tree.leaves_under(split.right))
    assert state.frame.vectors.leaf[0] in right and (state.frame.vectors.leaf[1:] == before[1:]).all()


def test_a_tree_of_a_thousand_leaves_is_folded(window, state, settle, tmp_path):
    lightgbm, x = pytest.importorskip("lightgbm"), np.random.default_rng(0).random((4000, 3))
    np.savetxt(tmp_path / "t.csv", x, delimiter=",", header="a,b,y", comments="")
    settings = {"num_leaves": 1000, "min_data_in_leaf": 1, "verbose": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(x[:, :2], x[:, 2], feature_name=["a", "b"]), 1)
    document = with_roles(table_of(tmp_path / "t.csv"), target="y")
    state.load(open_model(document, model_from_object(booster), "large").document)
    settle(state)
    panel, tree, row = (
        window.findChild(TreePanel),
        state.frame.term.tree,
        int(state.frame.vectors.leaf.argmax()),
    )
    assert tree.leaf_count == 1000 and len(panel.diagram.drawing.boxes) < 20
    place, folded = next(each for each in enumerate(panel.diagram.drawing.boxes) if each[1].folded)
    click(panel.diagram, panel.diagram.mapFromScene(panel.diagram.drawing.layout.rects[place].center()))
    assert next(box for box in panel.diagram.drawing.boxes if box.node == folded.node).children
    state.select(row=row)
    assert tree.leaf_nodes[999] in [box.node for box in panel.diagram.drawing.boxes]
    click(panel.tabs.buttons[1])
    assert panel.outline.currentItem().text(1) == "R₁₀₀₀" and len(panel.outline.items) < 200

    plot = window.findChild(ResidualsPanel).plot
    cloud = next(mark for mark in plot.picture.marks if isinstance(mark, Cloud))
    inked = np.flatnonzero(cloud_pixels(cloud, plot.view)[..., 3].any(axis=0))
    assert inked[-1] > 0.95 * cloud_pixels(cloud, plot.view).shape[1]
    click(panel.tabs.buttons[2])
    assert "LightGBM chose it by its own rule" in panel.card.message.text()
