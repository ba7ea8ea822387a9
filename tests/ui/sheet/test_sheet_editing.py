import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from gbgui.document.document import Role, blank_document
from gbgui.document.edits import SetCell
from gbgui.document.table import Kind
from tests.documents import cells, document_of, snapshot


@pytest.fixture
def small(user):
    user.load(document_of({"stages": 2}, x=[3, 1, 2], c=["b", "=1+1", "a"], y=[10, 20, 30]))
    return user


def test_typing_edits_a_cell_refits_and_moves_down(small):
    small.click(0, 2)
    small.type("40.123456789")
    assert small.shown()["y"] == ["40.123456789", "20", "30"]
    assert small.state.frame.run.f0[0] == pytest.approx(90.123456789 / 3)
    assert small.state.selection.row == 1


def test_an_entry_that_does_not_fit_is_refused_with_the_reason(small):
    small.click(0, 2)
    small.type("heavy")
    assert (small.shown()["y"][0], small.state.history.undo_label) == ("10", None)
    assert small.notices[-1].error
    assert "heavy" in small.notices[-1].text
    assert small.sheet.data.currentIndex().row() == 0


def test_opening_a_cell_and_leaving_it_changes_nothing(small):
    small.click(1, 1)
    small.type("")
    small.type("")
    small.type("7", end=Qt.Key.Key_Escape)
    assert small.state.history.undo_label is None


@pytest.mark.parametrize("command", ["add_row", "save"])
def test_a_half_typed_entry_is_kept_when_a_command_comes(small, command):
    small.click(0, 2)
    small.type("11", end=Qt.Key.Key_Shift)
    if command == "save":
        small.press("Ctrl+S")
    else:
        small.choose(command)
    assert cells(small.state.document)["y"][0] == "11"


def test_the_selection_stays_with_its_row_when_others_come_back(small):
    small.click(0, 1)
    small.choose("delete_rows")
    small.state.undo()
    assert (small.state.selection.row, small.sheet.data.blocks()) == (1, [(range(1, 2), range(1, 2))])


def test_a_blank_table_can_be_typed_in_row_by_row(user):
    user.load(blank_document(2))
    user.click(0, 0)
    for text in ("a", "1", "b"):
        user.type(text, end=Qt.Key.Key_Tab)
    user.type("5")
    assert user.shown() == {"x": ["a", "b", ""], "y": ["1", "5", ""]}
    assert user.state.frame.run.f0[0] == 3


@pytest.mark.parametrize("end", [Qt.Key.Key_Return, Qt.Key.Key_Tab])
def test_a_blank_table_takes_typing_at_once_and_grows(user, end):
    user.load(blank_document(2))
    QApplication.processEvents()
    for x, y in ("12", "23", "37", "48"):
        user.type(x, end=Qt.Key.Key_Tab)
        user.type(y, end=end)
    assert user.shown() == {"x": ["1", "2", "3", "4", ""], "y": ["2", "3", "7", "8", ""]}


def test_enter_returns_to_where_the_tabs_began(small):
    small.click(0, 1)
    small.type("c", end=Qt.Key.Key_Tab)
    small.type("11")
    small.type("d")
    assert small.shown()["c"] == ["c", "d", "a"]


def test_correcting_the_last_row_adds_none(small):
    small.click(2, 2)
    small.type("31")
    assert small.shown()["y"] == ["10", "20", "31"]


def test_cut_and_paste_move_a_range_and_grow_the_table(small):
    small.select((0, 1), (1, 2))
    small.press("Ctrl+X")
    assert QApplication.clipboard().text() == "b\t10\n'=1+1\t20\n"
    small.click(2, 1)
    small.press("Ctrl+V")
    assert small.shown() == {"x": ["3", "1", "2", ""], "c": ["", "", "b", "=1+1"], "y": ["", "", "10", "20"]}


def test_one_value_fills_the_selection_and_delete_clears_it(small):
    QApplication.clipboard().setText("7\r\n")
    small.select((0, 0), (1, 0))
    small.press("Ctrl+V")
    assert small.shown()["x"] == ["7", "7", "2"]
    small.press("Del")
    assert small.shown()["x"] == ["", "", "2"]


def test_a_table_pasted_into_a_blank_one_brings_its_names(user):
    user.load(blank_document())
    QApplication.clipboard().setText("age\tsex\tweight\n20\tF\t60\n30\tM\t80\n")
    user.choose("paste")
    assert user.shown() == {"age": ["20", "30"], "sex": ["F", "M"], "weight": ["60", "80"]}
    assert user.state.frame.run.f0[0] == 70


def test_the_stage_can_be_copied_in_full_but_not_changed(small):
    small.load(document_of(x=[1, 2, 3], y=[0, 0, 1]))
    small.click(0, 1, grid=small.sheet.stage)
    small.choose("copy_with_names")
    name, value = QApplication.clipboard().text().split()
    assert (name, float(value)) == ("F₀", small.state.frame.run.f0[0])
    assert not any(small.action(name).isEnabled() for name in ("cut", "paste", "clear", "delete_columns"))


def test_sorting_leaves_the_fit_alone_and_edits_reach_the_right_rows(small):
    run = small.state.frame.run
    small.click(0, 0)
    small.choose("sort_up")
    assert (small.shown()["y"], small.state.frame.run) == (["20", "30", "10"], run)
    assert small.shown(small.sheet.stage)["r"][2].startswith("−10")
    small.click(0, 2)
    small.type("21")
    QApplication.clipboard().setText("11\n41")
    small.click(2, 2)
    small.press("Ctrl+V")
    assert cells(small.state.document)["y"] == ["11", "21", "30", "41"]
    small.click(1, 0)
    small.choose("delete_rows")
    assert small.shown()["y"] == ["21", "11", "41"]
    small.state.undo()
    assert small.shown()["y"] == ["21", "30", "11", "41"]
    small.choose("unsort")
    assert small.shown()["y"] == ["11", "21", "30", "41"]


def test_gaps_sort_last_and_labels_by_their_numbers(user):
    user.load(document_of(c=["a10", None, "B1", "a2"], y=range(4)))
    for name, expected in (("sort_up", ["a2", "a10", "B1", ""]), ("sort_down", ["B1", "a10", "a2", ""])):
        user.click(0, 0)
        user.choose(name)
        assert user.shown()["c"] == expected


def test_a_row_is_left_out_and_brought_back(small):
    small.click(2, 0)
    small.press("Ctrl+L")
    assert (small.state.frame.run.f0[0], small.sheet.rows[2].excluded) == (15, "left out")
    assert small.action("leave_out").text().startswith("Bring")
    small.press("Ctrl+L")
    assert small.state.frame.run.f0[0] == 20


def test_rows_and_columns_are_inserted_renamed_and_deleted(small):
    small.click(1, 1)
    small.choose("insert_columns")
    small.type("new")
    small.click(1, 0)
    small.choose("insert_rows")
    small.choose("rename_row")
    small.type("Ann")
    small.click(0, 2)
    small.choose("delete_columns")
    assert small.shown() == {"x": ["3", "", "1", "2"], "new": [""] * 4, "y": ["10", "", "20", "30"]}
    assert small.sheet.data_model.headerData(1, Qt.Orientation.Vertical) == "Ann"


def test_a_heading_s_menu_changes_its_type_and_role(small):
    header = small.sheet.data.column_header
    header.customContextMenuRequested.emit(QPoint(header.sectionViewportPosition(0) + 9, 9))
    menu = QApplication.activePopupWidget()
    assert isinstance(menu, QMenu)
    menu.close()
    assert small.action("role_feature").isChecked()
    small.choose("role_weight")
    assert small.state.document.roles.of(0) is Role.WEIGHT
    assert small.state.frame.run.f0[0] == pytest.approx(110 / 6)
    small.choose("type_category")
    assert small.state.document.table.columns[0].kind is Kind.CATEGORY
    small.click(0, 1)
    small.choose("type_number")
    assert (small.notices[-1].error, small.action("type_number").isChecked()) == (True, False)


def test_a_long_paste_is_dropped_if_the_table_changes_meanwhile(small):
    QApplication.clipboard().setText("1234\n" * 6000)
    small.click(0, 0)
    small.action("paste").trigger()
    small.state.apply(SetCell(0, 2, 11))
    small.settle()
    assert (len(small.state.document.table), small.notices[-1].error) == (3, True)
    small.choose("paste")
    assert len(small.state.document.table) == 6000


@pytest.mark.parametrize("seed", range(4))
def test_any_commands_all_undone_give_the_start(small, seed):
    rng, start = random.Random(seed), snapshot(small.state.document)
    commands = [each for each in small.panel.findChildren(QAction) if each.objectName()]
    for _ in range(80):
        grid = rng.choice([small.sheet.data] * 4 + [small.sheet.stage])
        rows, columns = grid.model().rowCount(), grid.model().columnCount()
        if rows and columns and rng.random() < 0.8:
            line, place = rng.randrange(rows), rng.randrange(columns)
            grid.select(range(line, line + rng.randint(1, 2)), range(place, place + rng.randint(1, 2)))
        rng.choice([each for each in commands if each.isEnabled()]).trigger()
        QTest.keyClick(QApplication.focusWidget() or grid, Qt.Key.Key_Escape)
        small.panel.repaint()
        assert sorted(small.sheet.rows[line].row for line in range(len(small.sheet.rows))) == list(
            range(len(small.state.document.table))
        )
    assert snapshot(small.state.document) != start
    while small.state.history.undo_label:
        small.state.undo()
    small.settle()
    assert (snapshot(small.state.document), small.state.frame.run.f0[0]) == (start, 20)
