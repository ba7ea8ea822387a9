import json
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtTest import QTest

from gbgui.document.document import Lab
from gbgui.document.edits import SetLab
from gbgui.lessons.lab import LAB_EXAMPLES, read_lab
from gbgui.lessons.line_search import search_line
from gbgui.lessons.mistakes import mistakes_working
from gbgui.lessons.render import as_text
from gbgui.ui.charts.lab.geometry import plane_of
from gbgui.ui.charts.lab.pictures import LabPictures
from gbgui.ui.plot.marks import Label
from gbgui.ui.widgets.theme import Ink, colour
from tests import driving
from tests.driving import pixel

CASES = json.loads((Path(__file__).parents[3] / "lessons" / "line_searches.json").read_text())
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def lab(window):
    window.show_page("Lab")
    QGuiApplication.processEvents()
    return window.pages["Lab"]


def enter(box, text):
    box.setFocus()
    box.selectAll()
    QGuiApplication.clipboard().setText(text)
    QTest.keyClick(box, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(box, Qt.Key.Key_Return)


def drag(plot, handle, x=None, y=None):
    start = plot.picture.handles[handle]
    begin, end = pixel(plot, *start), pixel(plot, start[0] if x is None else x, start[1] if y is None else y)
    driving.drag(plot, begin, end)


def test_the_published_line_searches_open_from_the_examples_menu(window, lab):
    actions = {action.text(): action for action in window.menus.findChildren(QAction)}
    for (title, _), case in zip(LAB_EXAMPLES, CASES, strict=True):
        actions[title].trigger()
        assert (list(lab.scene.case.r), list(lab.scene.case.h)) == (case["r"], case["h"])
        results = {
            line.strip().split(" = ")[0]: line.rpartition(" = ")[2].replace("−", "-")
            for line in reversed(lab.working.text().splitlines())
        }
        shrunken = "ν" * ("nu" in case)
        names = {"A": "A", "B": "B", "gamma": "γ*", "loss_before": "L(0)", "loss_after": f"L({shrunken}γ*)"}
        for key in set(names) & set(case):
            assert float(results[names[key]]) == case[key]
        if "r_after" in case:
            assert json.loads(f"[{results[f'r − {shrunken}γ*h'][1:-1]}]") == case["r_after"]


def test_a_pasted_column_and_fractions_are_worked_exactly(lab):
    enter(lab.entries.boxes["r"], "1\n−1/3\n2\n")
    enter(lab.entries.boxes["h"], "[1 1 1]")
    assert "γ* = A/B = (8/3)/3 = 8/9 ≈ 0.8889" in lab.working.text()
    assert "only Σr matters" in lab.working.text()


@pytest.mark.parametrize(
    ("field", "text", "marked", "message"),
    [
        ("r", "3, x, 2", "r", "Entry 2 of r: “x” is not a number"),
        ("r", "3, 1", "h", "r has 2 entries and h has 3"),
        ("h", "<b>", "h", "“<b>” is not a number"),
        ("nu", "2", "nu", "at most 1"),
    ],
)
def test_a_bad_entry_is_named_and_the_last_picture_stays(lab, field, text, marked, message):
    picture, working = lab.curve.picture, lab.working.text()
    enter(lab.entries.boxes[field], text)
    assert message in lab.entries.problem.text()
    assert [name for name, box in lab.entries.boxes.items() if box.property("role") == "error"] == [marked]
    assert (lab.curve.picture, lab.working.text(), lab.entries.boxes[field].text()) == (
        picture,
        working,
        text,
    )


def test_a_dragged_tip_rewrites_its_entry_and_undoes_in_one_step(lab, state):
    drag(lab.vectors, 0, y=1.5)
    drag(lab.vectors, 4, y=2)
    assert (lab.entries.boxes["r"].text(), lab.entries.boxes["h"].text()) == ("1.5, -1, 2", "2, 2, 1")
    state.undo()
    assert (lab.entries.boxes["r"].text(), lab.entries.boxes["h"].text()) == ("1.5, -1, 2", "2, 0, 1")


def test_the_trial_step_and_nu_are_dragged_on_the_curve_and_in_the_plane(lab, state):
    drag(lab.curve, 0, x=0.5)
    assert lab.trial.box.text() == "0.5"
    assert lab.curve.picture.handles[0] == pytest.approx((0.5, 3.625))
    assert "falls short" in lab.curve.picture.caption
    drag(lab.curve, 1, x=1.2)
    assert state.document.lab.nu == pytest.approx(0.75, abs=0.011)
    assert state.document.settings.nu == 0.5
    drag(lab.plane, 0, x=1.6 * math.sqrt(5))
    assert "You have found γ*" in lab.curve.picture.caption
    enter(lab.trial.box, "−1/2")
    assert "the wrong way" in lab.curve.picture.caption


def test_rows_are_assigned_to_leaves_by_clicking(lab):
    QTest.mouseClick(lab.entries.source.buttons[1], LEFT)
    assert [lab.entries.boxes[name].text() for name in ("leaves", "h")] == ["1, 1, 2", "1, 1, 2"]
    driving.click(lab.vectors, pixel(lab.vectors, 0.3, -1))
    assert [lab.entries.boxes[name].text() for name in ("leaves", "h")] == ["2, 1, 2", "2.5, -1, 2.5"]
    QTest.mouseClick(lab.entries.add_row, LEFT)
    QTest.mouseClick(lab.entries.source.buttons[0], LEFT)
    assert lab.state.document.lab == Lab("3, -1, 2, 1", "2, -1, 2, 2")


def test_a_chosen_mistake_lands_on_the_curve(lab, qtbot):
    table = lab.mistakes.table
    item = table.topLevelItem(4)
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(item).center())
    assert [item.text(column).strip() for column in (2, 3, 4)] == ["−1.6", "26.2", "25.6"]
    assert "−A/B = −8/5 = −1.6" in lab.mistakes.detail.text()
    qtbot.waitUntil(lambda: lab.curve.picture.handles[0] == pytest.approx((-1.6, 26.2)))
    enter(lab.trial.box, "1")
    assert lab.mistakes.mistake is None


@pytest.mark.parametrize(
    ("r", "h", "words"),
    [
        ("1, 2", "0, 0", "No direction"),
        ("1, 2", "-1, 0", "Uphill"),
        ("1, 2", "2, -1", "right angles"),
        ("0, 0", "0, 0", "No direction"),
        ("0", "1", "Not downhill"),
        ("4", "2", "γ* = A/B = 8/4 = 2"),
        ("1e30, 1", "1e-30, 1e-30", "γ* ="),
        ("1e-30, 1", "1e30, 0", "γ* ="),
        (", ".join(f"1/{row + 1}" for row in range(200)), ", ".join(map(str, range(200))), "⋯"),
    ],
)
def test_awkward_searches_are_drawn_and_explained(lab, state, r, h, words):
    state.apply(SetLab(Lab(r, h, nu=0.5)))
    assert words in lab.working.text()
    assert lab.plane.picture.caption
    for place in range(5):
        lab.mistakes.table.setCurrentItem(lab.mistakes.table.topLevelItem(place))
    assert not lab.grab().isNull()


def test_the_plane_keeps_the_lengths_and_the_angle_of_long_vectors():
    rng = np.random.default_rng(0)
    r, h = rng.integers(-9, 9, (2, 50))
    length, along, across = plane_of(search_line(*([Fraction(int(v)) for v in each] for each in (r, h))))
    assert (length, math.hypot(along, across), length * along) == pytest.approx(
        (np.linalg.norm(h), np.linalg.norm(r), r @ h)
    )


def test_a_saved_lab_with_a_bad_entry_opens_with_a_message(window, state):
    state.apply(SetLab(Lab(r="?")))
    window.show_page("Lab")
    lab = window.pages["Lab"]
    assert not lab.curve.isVisible()
    enter(lab.entries.boxes["r"], "1, 2, 3")
    assert lab.curve.isVisible()
    assert lab.scene.case == read_lab(Lab(r="1, 2, 3"))


def test_mistakes_keep_their_letters_where_they_land_on_other_marks(app):
    scene = LabPictures(read_lab(Lab(r="-4, -3, 1, 2, 4", h="-7, -7, 7/3, 7/3, 7/3", nu=0.5)))
    always = {mark.text for mark in scene.curve().marks if isinstance(mark, Label) and not mark.optional}
    assert {"a, b", "d", "← e"} <= always
    assert "d. ν inside γ*" in as_text(mistakes_working(scene.mistakes))


def test_a_mistake_that_costs_nothing_gets_no_praise(lab):
    scene = LabPictures(read_lab(Lab(r="1, 2", h="1, 1", nu=0.5)))
    assert {mark.ink for mark in scene.curve().marks if getattr(mark, "text", "") == "a, b"} == {Ink.MUTED}
    lab.mistakes.show_mistakes(scene.mistakes, 4)
    sums = lab.mistakes.table.topLevelItem(0)
    assert (sums.text(4).strip(), sums.foreground(4).color()) == ("0, by luck", colour(Ink.MUTED))


def test_the_mistakes_names_are_whole_in_a_narrow_window(window, lab):
    window.resize(1100, 720)
    QGuiApplication.processEvents()
    table = lab.mistakes.table
    assert table.columnWidth(1) >= table.sizeHintForColumn(1)
