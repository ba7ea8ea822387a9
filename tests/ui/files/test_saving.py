import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QTableView

from gbgui.document.document import Pin
from gbgui.document.edits import SetCell, SetLab, SetPins, SetRoles, SetSettings
from gbgui.document.position import Phase, Position
from gbgui.formats.saved.document_file import load_document, save_document
from gbgui.ui.files import recovery, saving, waiting
from gbgui.ui.files.kept_lab import keep_lab, kept_lab
from gbgui.ui.shell.window import MainWindow
from tests.documents import snapshot
from tests.driving import change_settings


@pytest.fixture
def imported(window, state, people, shown, settle):
    window.files.open_path(people)
    shown().accept()
    settle(state)


def edit(state, value=70.0):
    state.apply(SetCell(0, 3, value))


def weight(document):
    return document.table.column(3).values[0]


def play_with_settings(state):
    state.apply(SetSettings(replace(state.document.settings, nu=0.3)))
    state.apply(SetLab(replace(state.document.lab, r="1, 2, 3")))


def test_stepping_through_an_example_and_trying_its_settings_is_not_unsaved_work(window, state):
    play_with_settings(state)
    state.go(Position(21))
    assert not window.isWindowModified()
    edit(state)
    assert window.isWindowModified()
    state.undo()
    assert not window.isWindowModified()


def pin(state):
    document = state.document
    state.apply(SetPins((Pin(document.settings, document.roles, np.array([2.0, 1 / 3]), np.empty(0)),)))


def test_a_pin_is_unsaved_work_even_in_an_example(window, state):
    pin(state)
    assert window.isWindowModified()
    state.undo()
    assert not window.isWindowModified()


CHANGES = {
    "pins": pin,
    "ν": lambda state: change_settings(state, nu=0.3),
    "stages": lambda state: change_settings(state, stages=7),
    "a step past the end": lambda state: state.go(Position(101)),
    "roles": lambda state: state.apply(SetRoles(replace(state.document.roles, features=(1,)))),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("has_file", [False, True])
def test_a_change_to_the_fit_of_one_s_own_table_is_copied_aside_asked_about_and_saved(
    window, state, imported, command, answer, tmp_path, qtbot, change, has_file
):
    path = tmp_path / "a.gbgui"
    if has_file:
        command("save", path)
    state.go(Position(100))
    assert not window.isWindowModified()
    CHANGES[change](state)
    changed = snapshot(state.document)
    qtbot.waitUntil(
        lambda: (
            [snapshot(load_document(copy)[0]) for copy in recovery.recovery_folder().glob("*.gbgui")]
            == [changed]
        )
    )
    answer("Save" if has_file else "Save…")
    command("new", path)
    assert snapshot(load_document(path)[0]) == changed


def test_a_saved_document_reopens_to_the_same_numbers(window, state, tmp_path, command, settle):
    edit(state)
    play_with_settings(state)
    state.go(Position(4, Phase.TREE))
    settle(state)
    loss, lab = state.frame.vectors.stage.loss, state.document.lab
    command("save", tmp_path / "lecture")
    assert window.windowTitle().startswith("lecture.gbgui")
    command("new")
    command("open", tmp_path / "lecture.gbgui")
    settle(state)
    assert (state.frame.vectors.stage.loss, state.document.lab, state.position) == (
        loss,
        lab,
        Position(4, Phase.TREE),
    )
    state.go(Position(20))
    assert not window.isWindowModified()
    state.apply(SetSettings(replace(state.document.settings, nu=0.9)))
    assert window.isWindowModified()
    command("save")
    assert load_document(tmp_path / "lecture.gbgui")[0].settings.nu == 0.9


def test_the_imported_file_is_never_the_suggested_place(window, state, people, imported, monkeypatch):
    suggested, source = [], people.read_bytes()
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *given: suggested.append(given[2]) or (given[2], "")
    )
    edit(state)
    assert window.files.saving.export_table()
    assert not window.isWindowModified()
    assert window.files.saving.save()
    assert suggested == [str(people.with_name("people edited.csv")), str(people.with_suffix(".gbgui"))]
    assert "Al,54,M,70\n" in people.with_name("people edited.csv").read_text()
    assert people.read_bytes() == source


def test_a_file_reached_by_an_added_suffix_is_not_replaced_unasked(state, people, imported, command, answer):
    source = people.read_bytes()
    edit(state)
    met = answer("Cancel")
    command("export_table", people.with_suffix(""))
    assert ("people.csv already exists" in met[0], people.read_bytes()) == (True, source)


def test_a_document_changed_elsewhere_is_not_replaced_unasked(state, tmp_path, command, answer):
    command("save", path := tmp_path / "a.gbgui")
    path.write_bytes(b"newer work")
    answer("Cancel", "Replace")
    command("save")
    assert path.read_bytes() == b"newer work"
    command("save")
    assert weight(load_document(path)[0]) == 55


def test_nothing_discards_edits_without_asking(window, state, people, tmp_path, command, shown, answer):
    edit(state)
    answer("Cancel", "Cancel", "Save…", "Cancel")
    command("new")
    assert not window.files.saving.confirm_discard()
    command("new", "")
    command("open", people)
    (dialog := shown()).accept()
    assert (dialog.isVisible(), weight(state.document)) == (True, 70)
    answer("Discard")
    dialog.accept()
    edit(state, 71.0)
    answer("Save…")
    command("new", tmp_path / "kept.gbgui")
    assert weight(load_document(tmp_path / "kept.gbgui")[0]) == 71
    assert len(state.document.table.columns) == 2


def test_the_main_window_asks_about_a_cell_that_is_still_being_typed(state, answer, qtbot):
    window = MainWindow(state)
    window.show()
    QTest.qWaitForWindowActive(window)
    sheet = window.data_panel.findChild(QTableView)
    sheet.setFocus()
    sheet.setCurrentIndex(sheet.model().index(0, 3))
    sheet.edit(sheet.currentIndex())
    qtbot.keyClicks(QApplication.focusWidget(), "70")
    answer("Cancel", "Discard")
    assert not window.close()
    assert weight(state.document) == 70
    assert window.close()
    window.deleteLater()


def test_a_failed_save_keeps_the_edits(window, state, tmp_path, command, shown, answer):
    edit(state)
    answer("Save…")
    command("new", tmp_path / "absent" / "a.gbgui")
    box = shown(QMessageBox)
    assert "Could not write a.gbgui" in box.text()
    box.accept()
    assert (window.isWindowModified(), weight(state.document)) == (True, 70)


def test_a_slow_save_can_be_cancelled(window, state, tmp_path, command, monkeypatch):
    def endless(path, document, position, progress):
        while True:
            time.sleep(0.005)
            progress(0.5)

    monkeypatch.setattr(saving, "save_document", endless)
    monkeypatch.setattr(waiting, "_PROGRESS_DELAY_MS", 0)
    timer = QTimer(window, interval=10)
    timer.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and dialog.reject())
    timer.start()
    edit(state)
    command("save", tmp_path / "a.gbgui")
    timer.stop()
    assert window.isWindowModified()


def test_a_typed_lab_outlives_tables_and_documents(window, state, command, answer, settle, tmp_path):
    save_document(tmp_path / "a.gbgui", state.document, state.position)
    state.apply(SetLab(replace(state.document.lab, r="9, 8, 7")))
    command("new")
    assert (state.document.lab.r, window.isWindowModified()) == ("9, 8, 7", False)
    command("open", tmp_path / "a.gbgui")
    settle(state)
    assert state.document.lab.r == "3, -1, 2"
    state.apply(SetLab(replace(state.document.lab, r="1, 1, 1")))
    answer("Save")
    command("new")
    window.files.close()
    assert (state.document.lab.r, kept_lab().r) == ("9, 8, 7", "9, 8, 7")
    assert load_document(tmp_path / "a.gbgui")[0].lab.r == "1, 1, 1"


def test_a_typed_lab_is_on_the_disk_before_any_crash(window, state, qtbot):
    state.apply(SetLab(replace(state.document.lab, r="9, 8, 7")))
    file = Path(QSettings().fileName())
    qtbot.waitUntil(lambda: file.exists() and "9, 8, 7" in file.read_text())


def test_a_typed_lab_is_kept_for_the_next_launch(window, state):
    typed = replace(state.document.lab, r="9, 8.5, -7/3", leaves="A, A, B", nu=0.25)
    state.apply(SetLab(typed))
    assert kept_lab() != typed
    window.files.close()
    assert kept_lab() == typed


def test_a_window_that_left_the_lab_alone_keeps_another_s(window, state):
    typed = replace(state.document.lab, r="4, 5, 6")
    keep_lab(typed)
    window.files.close()
    assert kept_lab() == typed
