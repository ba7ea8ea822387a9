import subprocess
import sys

import pytest
from PySide6.QtWidgets import QMessageBox, QWidget

from gbgui.document.edits import SetCell
from gbgui.formats.saved.document_file import load_document
from gbgui.ui.files import recovery
from gbgui.ui.files.actions import FileActions

# The real application, with one edit made once its table is open.
EDITOR = """
import sys
from pathlib import Path
from PySide6.QtCore import QSettings
from gbgui.cli import main
from gbgui.document.edits import SetCell
from gbgui.ui.files import actions, recovery

QSettings.setDefaultFormat(QSettings.IniFormat)
QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, sys.argv[3])
recovery.recovery_folder = lambda: Path(sys.argv[2])
install = actions.FileActions._install

def install_and_edit(self, *arguments):
    install(self, *arguments)
    self._state.apply(SetCell(0, 3, 123.25))

actions.FileActions._install = install_and_edit
main([sys.argv[1], "--target", "weight"])
"""


def copies():
    return list(recovery.recovery_folder().glob("*.gbgui"))


@pytest.fixture
def abandon(window, state, qtbot):
    """Edits the table, and lets go of its copy as a crash would."""

    def crash():
        state.apply(SetCell(0, 3, 70.0))
        qtbot.waitUntil(lambda: bool(copies()) and not state.tasks.running)
        keeper = window.files.saving.recovery
        keeper._copy.lock.unlock()
        keeper._copy = None
        state.undo()

    return crash


def test_an_edit_survives_a_kill(window, state, people, tmp_path, qtbot, answer, settle):
    source = people.read_bytes()
    arguments = [sys.executable, "-c", EDITOR, people, recovery.recovery_folder(), tmp_path / "other"]
    with subprocess.Popen(arguments) as editor:
        try:
            qtbot.waitUntil(lambda: bool(copies()), timeout=60_000)
            assert recovery.claim_abandoned() is None, "its window is still open"
        finally:
            editor.kill()
    met = answer("Recover")
    window.files.offer_recovery()
    qtbot.waitUntil(window.isWindowModified)
    assert "people.csv" in met[0]
    assert state.document.table.column(3).values.tolist() == [123.25, 55.6, 95.7, 98.1]
    assert (window.files.saving.origin.path, people.read_bytes()) == (people, source)
    settle(state)
    assert len(copies()) == 1


def test_the_copy_follows_the_edits_and_goes_when_they_are_saved(
    window, state, tmp_path, command, qtbot, settle
):
    for value in (70.0, 71.0):
        state.apply(SetCell(0, 3, value))
        qtbot.waitUntil(
            lambda v=value: [load_document(path)[0].table.column(3).values[0] for path in copies()] == [v]
        )
    command("save", tmp_path / "a.gbgui")
    settle(state)
    assert list(recovery.recovery_folder().iterdir()) == []


def test_a_second_window_leaves_the_first_ones_copy_alone(window, state, qtbot):
    state.apply(SetCell(0, 3, 70.0))
    qtbot.waitUntil(lambda: bool(copies()))
    other, carried_on = QWidget(window), []
    files = FileActions(other, state)
    files.offer_recovery(lambda: carried_on.append(True))
    files.close()
    assert (carried_on, len(copies())) == ([True], 1)


@pytest.mark.parametrize(("button", "left"), [("Not now", 1), ("Discard", 0)])
def test_a_copy_goes_only_when_it_is_discarded(button, left, window, abandon, answer, qtbot):
    abandon()
    carried_on = []
    answer(button)
    window.files.offer_recovery(lambda: carried_on.append(True))
    qtbot.waitUntil(lambda: bool(carried_on))
    window.files.close()
    assert len(copies()) == left


def test_a_damaged_copy_gives_a_message(window, state, abandon, answer, qtbot):
    abandon()
    copies()[0].write_bytes(b"half")
    met = answer("Recover", "OK")
    window.files.offer_recovery()
    qtbot.waitUntil(lambda: len(met) == 2)
    assert "damaged" in met[1]
    assert not any(box.isVisible() for box in window.findChildren(QMessageBox))
    assert recovery.claim_abandoned() is not None


def test_a_copy_that_failed_is_tried_again_without_another_edit(window, state, monkeypatch, qtbot):
    monkeypatch.setattr(recovery, "_RETRY_MS", 10)
    obstacle = recovery.recovery_folder()
    obstacle.parent.mkdir(exist_ok=True)
    obstacle.touch()
    with qtbot.waitSignal(state.noticed) as warning:
        state.apply(SetCell(0, 3, 70.0))
    assert "would not survive a crash" in warning.args[0].text
    obstacle.unlink()
    qtbot.waitUntil(lambda: bool(copies()))
    assert load_document(copies()[0])[0].table.column(3).values[0] == 70
