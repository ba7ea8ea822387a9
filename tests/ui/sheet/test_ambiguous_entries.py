import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from gbgui.document.document import new_document
from gbgui.document.position import Position
from gbgui.formats.saved.document_file import load_document, save_document
from gbgui.formats.tables import Pasted, read_table

COMMAS, POINTS, WHOLE = "si;y\n12.500;1,5\n950;2,5\n", "si,y\n12500,1.5\n950,2.5\n", "si,y\n12500,1\n950,2\n"


@pytest.fixture
def opened(user, tmp_path):
    """By way of a saved document, which must remember the mark."""

    def opened(text):
        save_document(tmp_path / "a.gbgui", new_document(read_table(Pasted(text)).table, 1), Position())
        user.load(load_document(tmp_path / "a.gbgui")[0])
        user.click(0, 0)

    return opened


@pytest.mark.parametrize(
    ("table", "typed", "shown"),
    [
        (COMMAS, "14.000", "12500"),
        (COMMAS, "1,234", "1.234"),
        (COMMAS, "1.5", "1.5"),
        (POINTS, "1.234", "1.234"),
        (WHOLE, "1.234", "1.234"),
    ],
)
def test_a_typed_point_is_doubted_only_after_decimal_commas(table, typed, shown, user, opened):
    opened(table)
    user.type(typed)
    assert user.shown()["si"][0] == shown
    assert any("14 or 14000" in notice.text for notice in user.notices) == (typed == "14.000")


@pytest.mark.parametrize("table", [COMMAS, WHOLE])
def test_an_ambiguous_paste_is_asked_about(table, user, opened):
    opened(table)
    QApplication.clipboard().setText("14.000\n15.000\n")
    user.choose("paste")
    assert user.shown()["si"] == ["12500", "950"]
    buttons = {button.text(): button for button in user.sheet.findChild(QMessageBox).buttons()}
    buttons["14000 (decimal comma)"].click()
    user.settle()
    assert user.shown()["si"] == ["14000", "15000"]


def test_one_column_of_a_paste_settles_another(user, opened):
    opened(WHOLE)
    QApplication.clipboard().setText("14.000\t2,5\n")
    user.choose("paste")
    assert user.shown() == {"si": ["14000", "950"], "y": ["2.5", "2"]}


def test_our_own_copy_pastes_back_unasked(user, opened):
    opened("si;y\n1,234;1,5\n2,345;2,5\n")
    user.select((0, 0), (1, 0))
    user.press("Ctrl+C")
    user.click(0, 1)
    user.choose("paste")
    assert user.shown()["y"] == ["1.234", "2.345"]
