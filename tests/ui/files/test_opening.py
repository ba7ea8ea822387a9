import threading
from dataclasses import replace
from pathlib import Path

from openpyxl import Workbook
from PySide6 import __version_info__
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu, QMessageBox

from gbgui.core.errors import InputError
from gbgui.document.document import Role, assign_role
from gbgui.ui.files import importing
from gbgui.ui.files.recent import RecentMenu

LEFT = Qt.MouseButton.LeftButton


def names(document, ids=None):
    return [column.name for column in document.table.columns if ids is None or column.id in ids]


def choose(choice, text):
    choice.setCurrentIndex(choice.findText(text))
    choice.activated.emit(choice.currentIndex())


def pick_from_heading(qtbot, dialog, column, entry):
    header = dialog.preview.horizontalHeader()
    at = QPoint(header.sectionViewportPosition(column) + header.sectionSize(column) // 2, header.height() - 8)
    qtbot.mouseClick(header.viewport(), LEFT, pos=at)
    menu = next(menu for menu in dialog.findChildren(QMenu) if menu.isVisible())
    next(action for action in menu.actions() if action.text() == entry).trigger()
    menu.close()


def test_a_clean_file_asks_only_for_the_target(window, state, people, command, shown, qtbot, settle):
    command("open", people)
    dialog = shown()
    assert (dialog.target.currentText(), dialog.plan.text()) == ("weight", "from 3 features.")
    assert not any(part.isVisible() for part in (dialog.problem, dialog.notes, dialog.form, *dialog.answers))
    qtbot.keyClick(dialog.target, Qt.Key.Key_Return)
    settle(state)
    assert state.frame.run.f0[0] == (57.1 + 55.6 + 95.7 + 98.1) / 4
    assert window.windowTitle().startswith("people.csv")
    assert not window.isWindowModified()


def test_the_preview_sets_the_target_types_and_roles(window, state, people, command, shown, qtbot):
    command("open", people)
    dialog = shown()
    preview = dialog.preview
    qtbot.mouseClick(preview.viewport(), LEFT, pos=preview.visualRect(preview.contents.index(1, 2)).center())
    pick_from_heading(qtbot, dialog, 0, "Ignore")
    pick_from_heading(qtbot, dialog, 3, "Use as weight")
    pick_from_heading(qtbot, dialog, 1, "Read as category")
    qtbot.waitUntil(dialog.confirm.isEnabled)
    assert [(heading.kind, heading.use) for heading in preview.contents.headings] == [
        ("category", "ignored"),
        ("category", "feature"),
        ("category", "target"),
        ("number", "weight"),
    ]
    dialog.confirm.click()
    document = state.document
    assert (names(document, document.roles.features), document.settings.loss) == (["age"], "logistic")


def test_questions_come_one_at_a_time_with_the_row_in_view(window, state, people, shown, qtbot):
    people.write_text("day;paid\n01/02/2020;8.364\n03/04/2020;1.464\n")
    window.files.open_path(people, ask_target=False)
    dialog = shown()
    assert not dialog.confirm.isEnabled()
    assert dialog.preview.contents.text(1, 0) == "01/02/2020"
    for label in ("1 February 2020 (day first)", "8364 (decimal comma)"):
        qtbot.waitUntil(dialog.answers[0].isEnabled)
        next(button for button in dialog.answers if button.text() == label).click()
    qtbot.waitUntil(dialog.confirm.isEnabled)
    assert "“8.364” is read as 8364" in dialog.notes.text()
    choose(dialog.form.choices["decimal"], "point")
    qtbot.waitUntil(dialog.confirm.isEnabled)
    dialog.confirm.click()
    assert [column.values[0] for column in state.document.table.columns] == [18293, 8.364]


def test_a_choice_that_fails_can_be_taken_back(window, state, people, command, shown, qtbot):
    before = state.document
    command("open", people)
    dialog = shown()
    choose(dialog.form.choices["header"], "line 9")
    qtbot.waitUntil(dialog.problem.isVisible)
    assert "line 9" in dialog.problem.text()
    assert not dialog.confirm.isEnabled()
    dialog.start_again.click()
    qtbot.waitUntil(dialog.confirm.isEnabled)
    dialog.cancel.click()
    assert state.document is before


def test_a_workbook_asks_for_its_sheet(window, state, tmp_path, shown, qtbot):
    book = Workbook()
    for sheet, name in ((book.active, "a"), (book.create_sheet("R&D"), "b")):
        for row in ([name, "y"], [1, 2], [3, 5]):
            sheet.append(row)
    book.save(tmp_path / "two.xlsx")
    window.files.open_path(tmp_path / "two.xlsx")
    dialog = shown()
    assert dialog.answers[1].text() == "R&&D"
    dialog.answers[1].click()
    qtbot.waitUntil(dialog.confirm.isEnabled)
    assert dialog.form.choices["sheet"].currentText() == "R&D"
    dialog.confirm.click()
    assert names(state.document) == ["b", "y"]


def test_with_a_target_given_the_table_opens_at_once(window, state, people, settle):
    def configure(document):
        document = assign_role(document, 1, Role.TARGET)
        return replace(document, settings=replace(document.settings, nu=0.25))

    window.files.open_path(people, configure=configure, ask_target=False)
    settle(state)
    assert (state.frame.prepared.target.name, state.frame.run.recipe.nu) == ("age", 0.25)


def test_a_flag_that_does_not_fit_is_shown_in_the_dialog(window, people, shown):
    def configure(document):
        raise InputError("There is no column called <b>.")

    window.files.open_path(people, configure=configure, ask_target=False)
    dialog = shown()
    assert (dialog.problem.text(), dialog.confirm.isEnabled()) == ("There is no column called <b>.", True)
    dialog.reject()


def test_a_file_that_cannot_be_read_leaves_the_open_table(window, state, people, command, shown):
    before = state.document
    for path, cause in ((people, "header but no rows"), (people.with_suffix(".gbgui"), "damaged")):
        path.write_text("a,b\n")
        command("open", path)
        box = shown(QMessageBox)
        assert cause in box.text()
        box.accept()
    assert state.document is before


def test_a_slow_reading_can_be_cancelled(window, state, people, command, qtbot, monkeypatch):
    before, stopped = state.document, threading.Event()

    def endless(source, options, progress):
        try:
            while not stopped.wait(0.005):
                progress(0.5)
        finally:
            stopped.set()

    monkeypatch.setattr(importing, "read_table", endless)
    command("open", people)
    qtbot.waitUntil(window.status.cancel.isVisible)
    window.status.cancel.click()
    assert stopped.wait(5)
    assert state.document is before


def test_a_dropped_file_opens_and_is_remembered(window, state, people, shown, app):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(people)])
    actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    # Qt 6.12 deprecates the only kind of point that 6.11 takes.
    at = QPointF(9, 9) if __version_info__ >= (6, 12) else QPoint(9, 9)
    for kind in (QDragEnterEvent, QDropEvent):
        app.sendEvent(window, event := kind(at, actions, data, LEFT, Qt.KeyboardModifier.ShiftModifier))
        assert (event.isAccepted(), event.dropAction()) == (True, Qt.DropAction.CopyAction)
    shown().accept()
    recent = window.findChild(RecentMenu)
    recent.aboutToShow.emit()
    assert recent.actions()[0].text() == "people.csv"
    recent.actions()[0].trigger()
    shown().reject()


def test_a_table_starts_from_the_clipboard_or_from_nothing(window, state, command, shown, app):
    app.clipboard().setText("a\tb\n1\t2,5\n3\t4\n")
    command("paste_table")
    shown().accept()
    assert state.document.table.columns[1].values.tolist() == [2.5, 4]
    command("new")
    assert names(state.document) == ["x", "y"]
    app.clipboard().clear()


def test_a_typed_file_opens_with_no_separator_or_header_to_choose(window, state, shown, qtbot):
    window.files.open_path(Path(__file__).parents[2] / "formats/tables/files/iris.sas7bdat.gz")
    dialog = shown()
    qtbot.waitUntil(dialog.confirm.isEnabled)
    assert [name for name, choice in dialog.form.choices.items() if not choice.isHidden()] == [
        "decimal",
        "dates",
    ]
    dialog.confirm.click()
    assert (len(state.document.table), names(state.document)[-1]) == (150, "Species")
