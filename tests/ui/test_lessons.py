"""Every lesson, played in the window as a learner would."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QToolButton, QWidget

from gbgui.cli import main
from gbgui.document.document import Lab
from gbgui.document.edits import SetCell, SetLab
from gbgui.document.position import Phase, Position
from gbgui.formats.lesson_tables import lesson_document
from gbgui.formats.saved.document_file import load_document
from gbgui.lessons.course import LESSONS
from gbgui.lessons.course.questions import Ask, Pick, Try, plain
from gbgui.ui.files import recovery
from gbgui.ui.files.kept_lab import kept_lab
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.pages.stages.panels.line_search_panel import LineSearchPanel
from gbgui.ui.pages.stages.panels.loss_panel import LossPanel
from gbgui.ui.widgets import prompts
from gbgui.ui.widgets.entry_dialog import EntryDialog
from tests.driving import change_settings, click, drag, pixel, press
from tests.lessons.course.figures import work_out


@pytest.fixture
def do(window, qtbot):
    def do(name=None):
        if name:
            window.findChild(QAction, name).trigger()
        qtbot.waitUntil(lambda: window.scenes.staging.settled and not window.state.fitter.growing)
        qtbot.wait(1)  # For the panels to be laid out.

    return do


def pull(plot, handle, x=0, y=0):
    at = plot.picture.handles[handle]
    drag(plot, pixel(plot, *at), pixel(plot, at[0] + x, at[1] + y))


def carry_out(window, prompt):
    """Does what a prompt says."""
    state, stepping = window.state, window.stepping

    def change_leaf():
        state.leaf_edit_requested.emit()
        QTest.keyClicks(window.findChild(EntryDialog).entry, "-60\r")
        window.activateWindow()
        QTest.qWaitForWindowActive(window)

    ways = {
        "Step button": stepping.step.trigger,
        "Press Play": stepping.run_to_end.trigger,
        "Press Run to end": stepping.run_to_end.trigger,
        "Press Next stage": lambda: [stepping.next_stage.trigger() for _ in range(4)],
        "Go to best": lambda: click(window.findChild(LossPanel).best),
        "solid dots": lambda: pull(window.findChild(FitPanel).plot, 0, y=12),
        "green h arrow": lambda: pull(window.pages["Lab"].vectors, 3, y=1),
        "orange point": lambda: pull(window.findChild(LineSearchPanel).plot, 0, x=0.5),
        "λ slider": lambda: window.findChild(QWidget, "l2_slider").setValue(99),
        "Spoil a leaf": change_leaf,
        "Click row 2": lambda: state.select(row=1),
        "ten times": lambda: state.apply(SetCell(4, 1, 24000.0)),
        "set the shrinkage": lambda: (click(window.findChild(LossPanel).pin), change_settings(state, nu=0.1)),
        "Raise Depth": lambda: change_settings(state, depth=5),
        "to Huber": lambda: change_settings(state, loss="huber"),
    }
    next(way for words, way in ways.items() if words in prompt)()


def test_every_lesson_plays_through(window, state, do):
    own = state.document
    window.resize(1280, 720)
    do("lesson_1")
    for number in range(1, len(LESSONS) + 1):
        play(window, do, number)
        click(window.scenes.lesson_bar.onward)
        do()
    assert state.document is own


def play(window, do, number):
    state, scenes, bar = window.state, window.scenes, window.scenes.lesson_bar
    assert not scenes.previous.isEnabled()
    for shown in LESSONS[number - 1].scenes:
        scene, question = shown.scene, shown.question
        assert bar.note.text() == scene.note and not bar.restore.isVisible(), shown.heading
        assert {card.accessibleName() for card in scenes.staging.cards_on_show()} == set(scene.panels)
        assert not scene.lit or (
            scenes.staging.lit.isVisible() and scenes.staging.lit.accessibleName() == scene.lit
        )
        assert (state.position, state.selection.row) == (scene.position, scene.row_id)
        if scene.page != "Lab" and scene.roles is None:
            # The figures are tested against a fit of their own, which has to be the one on show.
            assert state.frame.position == scene.position
            assert state.frame.run.stages[-1].loss == pytest.approx(work_out(shown, "L(stages)"))
        grid = window.data_panel.sheet.data
        if grid.isVisible() and grid.horizontalHeader().length() <= grid.viewport().width():
            assert grid.horizontalScrollBar().maximum() == 0, shown.heading
        assert bar.box.reply.text() == ""
        if isinstance(question, Ask):
            QTest.keyClicks(window.focusWidget(), plain(question.answer).replace("−", "-") + "\r")
        elif isinstance(question, Pick):
            click(bar.box.options[question.right])
        elif isinstance(question, Try):
            carry_out(window, question.prompt)
            do()
        assert not question or bar.box.reply.property("role") == "good", shown.heading
        assert bar.departure.property("role") == "muted" and not window.isWindowModified()
        assert scenes.next.isEnabled() is (shown is not LESSONS[number - 1].scenes[-1])
        press(window, "PgDown")
        do()


def test_a_change_is_plain_and_one_click_restores_the_scene(window, state, do):
    bar = window.scenes.lesson_bar
    do("lesson_3")
    window.scenes.lesson.go(10)
    do()
    shown = LESSONS[2].scenes[10]
    for change in (
        lambda: state.apply(SetCell(0, 1, 57.0)),
        lambda: change_settings(state, nu=0.3),
        window.stepping.step.trigger,
    ):
        change()
        do()
        assert bar.departure.isVisible() and bar.departure.property("role") == "error"
        click(bar.restore)
        do()
        assert not bar.departure.isVisible() and not bar.restore.isVisible()
        assert state.document.table is lesson_document(shown).table
        assert state.frame.vectors.after.tolist() == [68, 86, 86]


@pytest.fixture
def own_work(window, state, do):
    """Edited, with something to redo, and so lately that its recovery copy is still due."""
    do("add_scene")
    state.go(Position(4, Phase.TREE))
    state.select(row=5)
    window.show_page("Model")
    state.apply(SetLab(Lab("1, 2", "1, 1")))
    state.apply(SetCell(0, 3, 70.0))
    change_settings(state, nu=0.2)
    state.undo()
    document, title = state.document, window.windowTitle()
    window.findChild(QAction, "lesson_1").trigger()
    do("lesson_3")
    state.apply(SetLab(replace(state.document.lab, r="9, 9, 9")))
    return document, title


def test_leaving_gives_the_users_work_back(window, state, do, own_work):
    do("leave_lesson")
    assert (state.document, window.windowTitle()) == own_work and window.isWindowModified()
    assert (state.frame.position, state.selection.row) == (Position(4, Phase.TREE), 5)
    assert window.page_title == "Model" and not window.maximiser.cards and not window.scenes.staging.lit
    assert window.scenes.lecture_bar.isVisible() and not window.scenes.lesson_bar.isVisible()
    do("redo")
    assert state.document.settings.nu == 0.2
    do("undo")
    do("undo")
    assert state.document.table.columns[3].values[0] == 55


def test_a_crash_in_a_lesson_leaves_the_users_work(window, state, own_work, qtbot):
    qtbot.waitUntil(lambda: any(recovery.recovery_folder().glob("[!.]*.gbgui")) and not state.tasks.running)
    (copy,) = recovery.recovery_folder().glob("[!.]*.gbgui")
    document, position = load_document(copy)
    assert (document.table.columns[3].values[0], position, len(document.scenes)) == (
        70,
        Position(4, Phase.TREE),
        1,
    )
    window.files.close()
    assert kept_lab() == Lab("1, 2", "1, 1")


def test_quitting_in_a_lesson_asks_about_the_users_work(window, state, own_work, monkeypatch):
    asked_about = []
    monkeypatch.setattr(
        QMessageBox, "exec", lambda _: asked_about.append(state.document) or prompts.Button.Cancel
    )
    assert not window.close() and asked_about == [own_work[0]]


def test_lesson_1_is_offered_once(window, do):
    for _ in range(2):
        window.scenes.invite_once(window.status)
    (link,) = window.findChildren(QToolButton, "invitation")
    link.click()
    do()
    assert window.scenes.lesson_bar.heading.text() == LESSONS[0].scenes[0].heading


def test_a_lesson_that_does_not_exist_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["--lesson", "8"])
    assert "--lesson" in capsys.readouterr().err
