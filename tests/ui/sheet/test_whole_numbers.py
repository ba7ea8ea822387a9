"""No table shows part of a number."""

import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QApplication

from gbgui.text.digits import MINUS
from gbgui.ui.files.preview import Preview
from gbgui.ui.sheet import grid
from gbgui.ui.widgets.theme import font
from gbgui.ui.widgets.whole_numbers import shortened_to
from tests.documents import document_of
from tests.driving import pixels

BALANCES = [729.526495207286, 0, 1073.54916401173, -88123456.5]


@pytest.mark.parametrize(
    ("text", "room_of", "shown"),
    [
        ("729.526495207286", "729.53", "729.53"),
        ("999.9996", "1000.0", "1000.0"),
        ("-88123456.5", "-88123457", "-88123457"),
        ("88123456", "8.81e7", "8.81e7"),
        ("0.000012345678", "1.23e-5", "1.23e-5"),
        ("1.2345678e+25", "1.23e25", "1.23e25"),
        ("88123456", "88", "…"),
        ("balance ≤ 1276.68", "bal… ≤ 1276.68", "bal… ≤ 1276.68"),
        ("balance > 1276.68", "balance > 127…", "balance > …"),
        ("2024-11-30", "2024-1…", "2024…"),
        ("00123456789", "00123…", "…"),
        (f"{MINUS}2.981×10¹¹", f"{MINUS}2.981…", "…"),
        ("Premium", "Prem…", "Prem…"),
    ],
)
def test_what_is_too_wide_is_rounded_or_cut_between_numbers(app, text, room_of, shown):
    assert shortened_to(QFontMetricsF(font()).horizontalAdvance(room_of) + 0.5, text, font()) == shown


@pytest.mark.parametrize("width", [330, 371, 426, 470])
def test_every_cell_drawn_lies_wholly_in_view_at_any_scroll_position(user, monkeypatch, width):
    user.panel.resize(width, 293)
    user.load(document_of({"stages": 1}, **{f"x{n}": BALANCES * 9 for n in range(6)}, y=range(36)))
    boxes = []
    monkeypatch.setattr(grid, "draw_text", lambda painter, box, text, squeeze: boxes.append(box))
    data = user.sheet.data
    across, down = data.horizontalScrollBar(), data.verticalScrollBar()
    assert across.maximum() > 0
    for place in range(across.maximum() + 1):
        across.setValue(place)
        down.setValue(down.maximum() * (place % 2))
        for each in (data, user.sheet.stage):
            boxes.clear()
            each.viewport().grab()
            texts = [QRect(box.x(), box.center().y() - 4, box.width(), 10) for box in boxes]
            assert texts and all(each.viewport().rect().contains(text) for text in texts)
    assert user.sheet.stage.column_header.length() == user.sheet.stage.viewport().width()


def test_the_preview_draws_nothing_in_a_sliver_of_a_column(app):
    preview = Preview()
    preview.contents.show_document(document_of(a=BALANCES, b=BALANCES, c=BALANCES))
    preview.show()
    edge = preview.columnWidth(0)
    preview.resize(preview.width() - preview.viewport().width() + edge + 45, 400)
    QApplication.processEvents()
    shown, names = pixels(preview.viewport()), pixels(preview.horizontalHeader().viewport())
    preview.hide()
    preview.deleteLater()
    assert shown.shape[1] == edge + 45
    assert shown[:, :edge].min() < 100 < shown[:, edge:].min()
    assert names[:, :edge].min() < 100 < 200 < names[:, edge:].min()
