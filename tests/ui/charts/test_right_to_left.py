from PySide6.QtCore import QSizeF
from PySide6.QtGui import QFontMetricsF, QTextLayout

from gbgui.document.position import Phase
from gbgui.ui.charts.tree.boxes import node_boxes
from gbgui.ui.charts.tree.drawing import TreeDrawing
from gbgui.ui.widgets.theme import font
from tests.document.test_rules import grown, rules


def test_a_rule_is_drawn_in_its_written_order_and_its_marks_take_no_room(app):
    rule = rules(عمر=[-4, -3, -2, -1, 3, 4], y=[1, 1, 5, 5, 9, 9])[1]
    layout = QTextLayout(rule, font())
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    places = [line.cursorToX(rule.index(character))[0] for character in "2<م≤1"]
    assert places == sorted(places)
    advance = QFontMetricsF(font()).horizontalAdvance
    assert advance("a\u2068b\u2069") == advance("ab")


def test_a_long_name_is_shortened_inside_its_marks(app):
    _, columns, run = grown(**{"عمر المؤمن عليه " * 6 + "عمر": [1, 2]}, y=[0, 1])
    heading = (
        TreeDrawing(
            node_boxes(run.stages[0].terms[0], columns, run.recipe.step, Phase.UPDATE), QSizeF(400, 300)
        )
        .boxes[0]
        .heading
    )
    assert heading.startswith("\u2068") and "…" in heading and heading.endswith("\u2069 ≤ 1.5")
