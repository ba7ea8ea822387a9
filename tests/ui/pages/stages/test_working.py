import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtTest import QTest

from gbgui.document.edits import SetSettings
from gbgui.document.position import Phase, Position
from gbgui.document.presets import PRESETS
from gbgui.lessons.rounding import write_number
from gbgui.ui.pages.stages.panels.working_panel import WorkingPanel

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panel(window, qtbot):
    panel = window.findChild(WorkingPanel)
    qtbot.waitUntil(lambda: panel.view.sheet is not None, timeout=30_000)
    return panel


def test_it_follows_the_phase_and_the_selection(window, state, panel):
    state.select(row=7)
    seen = []
    for _ in Phase:
        window.findChild(QAction, "step").trigger()
        seen.append(panel.view.text())
    vectors = state.frame.vectors
    assert [text.splitlines()[0] for text in seen] == [f"Stage 2: {phase.title.lower()}" for phase in Phase]
    assert f"Row 8: r = y − F₁ = 96 − 81.625 = {vectors.g[7]:.3f}" in seen[0]
    assert "Row 8 is in R₃" in seen[1]
    assert f"{write_number(float(vectors.after[7]), 4).text}\n" in seen[3]
    state.go(Position(2, Phase.TREE))
    state.select(node=state.frame.term.tree.leaf_nodes[1])
    assert panel.view.text().splitlines()[2].startswith("  h(R₂) ")


def test_digits_are_chosen_and_the_working_is_copied(state, panel):
    state.go(Position(0))
    QTest.keyClick(panel.controls.digits, Qt.Key.Key_Down)
    QTest.mouseClick(panel.controls.copy_text, LEFT)
    assert "= 913/12 ≈ 76.083\n" in QGuiApplication.clipboard().text()
    QTest.mouseClick(panel.controls.copy_latex, LEFT)
    assert r"\frac{913}{12} \approx 76.083$" in QGuiApplication.clipboard().text()


def test_the_link_asks_for_a_leaf_value(state, panel, qtbot):
    link = next(offer for offer in panel.view.offers if offer.accessibleName().startswith("Change a leaf"))
    with qtbot.waitSignal(state.leaf_edit_requested):
        QTest.mouseClick(link, LEFT)
    QGuiApplication.instance().activeModalWidget().reject()


def test_a_stage_opens_in_the_lab(window, state, panel):
    stage = state.frame.vectors.stage
    QTest.mouseClick(panel.to_lab, LEFT)
    lab = window.pages["Lab"]
    assert lab.isVisible()
    assert (lab.scene.search.A, lab.scene.search.loss_after) == pytest.approx((stage.terms[0].A, stage.loss))
    window.show_page("Stages")
    state.go(Position(0))
    assert not panel.to_lab.isVisible()


def test_the_line_of_the_phase_is_lit(window, state, panel):
    state.go(Position(0))
    for words in ("Start every", "Find what F still", "Fit a small tree", "Find the step", "Add a share"):
        assert f"Now: {words}" in panel.code.accessibleDescription()
        window.findChild(QAction, "step").trigger()
    assert "Nu, the shrinkage" in panel.code.meaning_at(panel.code.drawn_height() - 3)


def test_islr_has_no_line_search_to_step_through(window, state, panel, settle):
    state.go(Position(1, Phase.LINE_SEARCH))
    islr = next(preset for preset in PRESETS if preset.title.startswith("ISLR"))
    state.apply(SetSettings(islr.applied_to(state.document.settings)))
    settle(state)
    step, back = (window.findChild(QAction, name) for name in ("step", "back"))
    assert (state.position.phase, step.text()) == (Phase.TREE, "Step: update")
    step.trigger()
    assert "Now: Update: f̂ ← f̂ + λf̂ᵇ" in panel.code.accessibleDescription()
    assert "ISLR's name for the shrinkage" in panel.code.meaning_at(panel.code.drawn_height() - 3)
    back.trigger()
    assert state.position == Position(1, Phase.TREE)
