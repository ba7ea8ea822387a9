from dataclasses import replace
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import QApplication

from gbgui.document.document import Role, assign_role
from gbgui.document.edits import SetRoles
from gbgui.document.position import Phase, Position
from gbgui.formats.report import ReportTable
from gbgui.ui.export.cards import card_drawing
from gbgui.ui.export.options import Style
from gbgui.ui.export.report_content import run_report
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.tree_panel import TreePanel
from gbgui.ui.plot.marks import Dots, Label
from gbgui.ui.widgets.theme import Ink, look
from tests.documents import document_of
from tests.driving import change_settings, click, example

NEWTON = {"loss": "logistic", "step": "newton", "nu": 0.5, "depth": 1, "min_leaf": 1}


def drawn(tree):
    """Each text of the exported panel, with its height in pixels."""
    root = ElementTree.fromstring(card_drawing(tree.card, "", Style(text=look.scale)).svg())
    return {
        text.text: float(text.get("font-size")) * float(group.get("transform")[7:].split(",")[0])
        for group in root.iterfind(".//{*}g[@transform]")
        for text in group.findall("{*}text")
    }


def report_headings(state):
    blocks = run_report(state.frame.fit, [1], 1, 4, lambda share: None)
    return [block.rows[0] for block in blocks if isinstance(block, ReportTable) and "row" in block.rows[0]]


def test_a_leaf_shows_its_own_step_once_it_is_found(window, state, settle):
    # p = 1/4, so the last row has g = 3/4 and a curvature of 3/16.
    state.load(document_of(NEWTON, x=[1, 2, 3, 4], y=[0, 0, 0, 1]))
    settle(state)
    tree, values = window.findChild(TreePanel), ["h = 0.75", "γ₂ = 4", "νγ₂ = 2"]
    for count, phase in enumerate((Phase.TREE, Phase.LINE_SEARCH, Phase.UPDATE), start=1):
        state.go(Position(1, phase))
        assert [value for value in values if value in drawn(tree)] == values[:count]
    click(tree.tabs.buttons[1])
    rows = [
        [item.text(n) for n in range(3, 6)] for item in (tree.outline.headerItem(), tree.outline.items[2])
    ]
    assert rows == [["h", "γⱼ", "νγⱼ"], ["0.75", "4", "2"]]
    assert report_headings(state)[-1][5:9] == ["h", "γⱼ", "νγⱼ", "F₁"]


def test_a_crowded_tree_keeps_the_step_that_was_used_and_whole_thresholds(window, state, settle):
    window.resize(1280, 720)
    columns = {
        "a long name for one feature": [1234567.25 + n for n in range(16)],
        "y": [n**3 for n in range(16)],
    }
    state.load(document_of({"loss": "poisson", "step": "newton", "min_leaf": 1}, **columns))
    settle(state)
    texts = drawn(window.findChild(TreePanel))
    assert sum(text.startswith("γ") for text in texts) == state.frame.term.tree.leaf_count > 5
    assert not any(text.startswith("h ") for text in texts)
    questions = [text for text in texts if "≤" in text]
    assert questions and all(text[-1].isdigit() for text in questions)
    tree = window.findChild(TreePanel)
    click(tree.tabs.buttons[1])
    assert [tree.outline.isColumnHidden(column) for column in (3, 4, 5)] == [True, False, False]


@pytest.mark.parametrize("size", [(1280, 720), (1440, 900)])
@pytest.mark.parametrize("depth", [1, 2, 3, 5])
def test_larger_text_enlarges_the_trees(window, state, settle, size, depth):
    window.resize(*size)
    state.load(example("A surface"))
    change_settings(state, depth=depth, stages=1)
    settle(state)

    def height():
        QApplication.processEvents()
        return max(size for text, size in drawn(window.findChild(TreePanel)).items() if "≤" in text)

    before = height()
    window.findChild(QAction, "larger_text").trigger()
    assert height() > 1.02 * before


def test_a_feature_named_like_a_symbol_is_quoted(window, state, settle):
    state.load(assign_role(document_of({"depth": 1}, price=[1, 1, 4], y=[1, 2, 3]), 0, Role.TARGET))
    state.apply(SetRoles(replace(state.document.roles, features=(1,))))
    settle(state)
    assert "“y” ≤ 2.5" in drawn(window.findChild(TreePanel))
    assert report_headings(state)[-1][:3] == ["row", "price (target)", "F₀"]


def test_the_wheel_pans_and_with_ctrl_zooms(window, state, settle):
    state.load(example("A surface"))
    change_settings(state, depth=6, stages=1)
    settle(state)
    diagram, at = window.findChild(TreePanel).diagram, QPointF(200, 100)

    def turn(modifier):
        event = QWheelEvent(
            at,
            at,
            QPoint(),
            QPoint(0, 120),
            Qt.MouseButton.NoButton,
            modifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(diagram.viewport(), event)
        return diagram.viewportTransform()

    start, panned = diagram.viewportTransform(), turn(Qt.KeyboardModifier.NoModifier)
    assert panned.dy() > start.dy() and panned.m11() == start.m11()
    assert turn(Qt.KeyboardModifier.ControlModifier).m11() > 1.2 * start.m11()


def test_the_line_search_has_one_dot_for_each_labelled_step(window, state, settle):
    state.load(document_of(NEWTON, x=[1, 2, 3, 4], y=[0, 0, 0, 1]))
    settle(state)
    state.select(row=3)
    marks = window.findChild(LineSearchPanel).plot.picture.marks
    for ink, at, text in ((Ink.ACCENT, 4, "R₂: γ₂ = 4"), (Ink.AFTER, 2, "νγ₂ = 2")):
        dot, label = (mark for mark in marks if isinstance(mark, Dots | Label) and mark.ink == ink)
        assert (dot.x, label.x, label.text) == (pytest.approx(at), pytest.approx(at), text)
