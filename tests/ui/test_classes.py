"""Several classes, in the window."""

import csv

import numpy as np
import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from gbgui.document.edits import DeleteRows
from gbgui.document.position import Phase, Position
from gbgui.document.values import cell_text
from gbgui.formats.progress import unreported
from gbgui.formats.report import ReportHeading
from gbgui.text.digits import show_number
from gbgui.ui.export.report_content import run_report
from gbgui.ui.pages.model.page import ModelPage
from gbgui.ui.pages.model.scoring import scored_table
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.pages.stages.panels.residuals_panel import ResidualsPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.plot.marks import Dots, Tiles
from gbgui.ui.settings.class_chooser import ClassChooser
from gbgui.ui.widgets.entry_dialog import EntryDialog
from tests.documents import document_of
from tests.driving import change_settings, choose, example, labels
from tests.ui.test_odd_tables import show_every_view

# Row 8, a plum, after stage 1: the centred log shares, plus ν × ⅔ × Σg/Σp(1 − p) from each class's leaf.
PLUM_SCORES = np.log([4, 2, 2]) - np.log(16) / 3 + np.array([-1.5 / 1.25, -1.5 / 1.125, -0.75 / 1.3125]) / 3
PLUM_CHANCES = np.exp(PLUM_SCORES) / np.exp(PLUM_SCORES).sum()


@pytest.fixture
def chooser(window, state, settle):
    state.load(example("Eight fruits"))
    settle(state)
    return window.findChild(ClassChooser)


def enter(window, text):
    dialog = [each for each in window.findChildren(EntryDialog) if each.isVisible()][-1]
    QTest.keyClicks(dialog.entry, text + "\r")


def test_choosing_a_class_is_no_edit_and_outlasts_the_loss_of_another(window, state, settle, chooser):
    run, tree = state.frame.run, window.findChild(TreePanel)
    choose(chooser, "lemon")
    assert state.frame.run is run and not state.history.undo_label
    assert (tree.card.title.text(), tree.diagram.drawing.boxes[0].heading) == ("Tree for lemon", "sugar ≤ 6")
    state.apply(DeleteRows(np.arange(4)))
    settle(state)
    assert (chooser.currentText(), state.frame.vectors.y.tolist()) == ("lemon", [1, 1, 0, 0])


def test_one_against_the_rest_is_one_click_away(state, settle, chooser):
    choose(chooser, "plum")
    choose(chooser, "Fit plum against")
    settle(state)
    assert state.frame.prepared.positive == "plum" and not chooser.isVisible()
    state.undo()
    settle(state)
    assert chooser.isVisible() and chooser.currentText() == "plum"


def test_the_table_and_the_fit_panel_name_the_predicted_class(window, chooser):
    table, fit = window.data_panel.sheet.stage_model, window.findChild(FitPanel)
    *chances, predicted = (table.column(place) for place in range(table.columnCount())[-4:])
    assert [column.name for column in chances] == ["p₁:apple", "p₁:lemon", "p₁:plum"]
    assert [column.values[7] for column in chances] == pytest.approx(PLUM_CHANCES)
    assert [cell_text(predicted, row)[0] for row in range(8)] == list("aaaallpa")
    [tiles] = [mark for mark in fit.plot.picture.marks if isinstance(mark, Tiles)]
    points = fit.plot.picture.rows
    cells = np.searchsorted(tiles.y_edges, points.y) - 1, np.searchsorted(tiles.x_edges, points.x) - 1
    assert [tiles.inks[shade][0] for shade in tiles.shades[cells]] == predicted.values.tolist()
    choose(fit.way, "confusion matrix")
    assert labels(fit.plot) == ["4", "2", "1", "1"] and fit.plot.picture.caption.startswith("7 of 8 rows")


def test_a_rows_own_loss_is_the_same_from_every_class(window, state, chooser):
    state.go(Position(2, Phase.GRADIENT))
    state.select(row=7)
    for name in ("apple", "plum"):
        choose(chooser, name)
        marks = window.findChild(ResidualsPanel).row_plot.picture.marks
        assert [mark.y for mark in marks if isinstance(mark, Dots)] == pytest.approx(
            [-np.log(PLUM_CHANCES[2])]
        )


def test_each_class_keeps_its_own_changed_leaf(window, state, settle, chooser):
    change_settings(state, step="line-search")
    for name, h in (("lemon", 2), ("plum", 3)):
        settle(state)
        choose(chooser, name)
        state.leaf_edit_requested.emit()
        enter(window, str(h))
    settle(state)
    assert [term.h[0] for term in state.frame.vectors.stage.terms] == pytest.approx([-0.3, 2, 3])


def test_the_model_page_traces_every_class(window, state, settle, chooser):
    state.select(row=7)
    window.show_page("Model")
    page = window.findChild(ModelPage)
    settle(state)
    page.effects.scale.buttons[1].click()
    curves = []
    for name, score, p in zip(state.frame.prepared.classes, PLUM_SCORES, PLUM_CHANCES, strict=True):
        choose(chooser, name)
        settle(state)
        assert page.trace.score == pytest.approx(score) and page.result.value.text() == "apple"
        assert f"{name}: p ≈ {show_number(p)}" in page.result.details.text()
        assert page.effects.plot.picture.y.label == f"probability of {name}"
        curves.append(page.effects.plot.picture.marks[-1].y)
    assert np.sum(curves, axis=0) == pytest.approx(1)


def test_scored_rows_name_their_class_as_the_target_does(state, settle):
    for y, predicted in (
        ("bbaacc", "bbaacc"),
        ([30, 30, 4, 4, 1.5, 1.5], ["30", "30", "4", "4", "1.5", "1.5"]),
    ):
        state.load(document_of({"loss": "softmax", "stages": 3}, x=range(6), y=y), Position(3))
        settle(state)
        table = scored_table(state.frame.fit, 3, state.document.table, unreported)
        assert [cell_text(table.columns[-1], row) for row in range(6)] == list(predicted)
        assert [column.values.tolist() for column in table.columns[2:5]] == state.frame.latest_scores.tolist()


def test_exports_have_every_class(window, state, settle, chooser, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "working.csv"), ""))
    window.findChild(QAction, "export_working").trigger()
    enter(window, "1")
    settle(state)
    lines = csv.DictReader((tmp_path / "working.csv").read_text().splitlines())
    chances = {line["class"]: float(line["prediction"]) for line in lines if line["row"] == "8"}
    assert chances == pytest.approx(dict(zip(("apple", "lemon", "plum"), PLUM_CHANCES, strict=True)))
    report = run_report(state.frame.fit, [0, 1], 1, 4, unreported)
    headings = {block.text for block in report if isinstance(block, ReportHeading)}
    assert {f"Stage 1: the tree for {name}" for name in chances} < headings


@pytest.mark.parametrize(
    ("settings", "columns"),
    [
        ({}, {"x": [1, 2, 3], "y": ["<b>", "&", "אב"]}),
        (
            {"holdout": 0.4, "step": "line-search"},
            {"x": range(9), "z": [*"pqpqpqpq", None], "y": "aaaabbbbc"},
        ),
        ({"step": "per-leaf", "start": "zero"}, {"x": [4] * 5, "y": ["a", "b", "c", "c", None]}),
        ({"depth": 1}, {"x": range(100), "z": np.arange(100) % 7, "y": [f"k{n % 50}" for n in range(100)]}),
    ],
    ids=["a row each", "a class of one row", "no usable feature", "fifty classes"],
)
def test_odd_classes(window, state, settle, settings, columns):
    state.load(document_of({"stages": 2, **settings}, **columns))
    settle(state)
    chooser, last = window.findChild(ClassChooser), state.frame.prepared.classes[-1]
    choose(chooser, last)
    state.select(row=0)
    for position in (Position(0), Position(1, Phase.TREE)):
        state.go(position)
        window.grab()
    state.go(Position(2))
    show_every_view(window)
    window.show_page("Model")
    settle(state)
    window.grab()
    assert state.frame.class_name == last
    assert window.findChild(ModelPage).trace.score == state.frame.vectors.after[0]
