import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QLineEdit

from gbgui.document.document import Lab
from gbgui.lessons.practice.sets import TOPICS, PracticeSet
from gbgui.ui.pages.practice.worksheet import worksheet_and_key
from gbgui.ui.session.tasks import Cancelled
from gbgui.ui.widgets import prompts


@pytest.fixture
def page(window):
    window.show_page("Practice")
    return window.pages["Practice"]


def answer(qtbot, page, values):
    for field, value in zip(page.problem.answers.fields, values, strict=True):
        if isinstance(field, QLineEdit):
            field.selectAll()
            qtbot.keyClicks(field, str(value))
        else:
            qtbot.keyClick(field, Qt.Key.Key_Home)
            qtbot.keyClick(field, Qt.Key.Key_Down if value else Qt.Key.Key_End)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def status(page, number):
    return page.set_card.list.topLevelItem(number - 1).text(2)


def test_a_problem_of_each_kind_is_diagnosed_and_then_solved(qtbot, page):
    for number in range(1, len(TOPICS) + 1):
        exercise = PracticeSet().exercise(number)
        slip = exercise.slips[0]
        answer(qtbot, page, slip.answers)
        assert slip.why in page.problem.feedback.text()
        assert status(page, number) == "try again" and not page.solution.isVisible()
        answer(qtbot, page, [blank.answer for blank in exercise.blanks])
        assert status(page, number) == "solved" and slip.why in page.solution.text()
        qtbot.keyClick(page.problem.answers.fields[0], Qt.Key.Key_Return)
    assert page.set_card.hint.text() == "9 solved"
    assert page.set_card.list.topLevelItemCount() > 18


def test_an_answer_copied_from_the_solution_is_right_but_not_solved(qtbot, page):
    page.set_card.go(5)
    page.problem.ask_hint.click()
    page.problem.ask_solution.click()
    exercise = page.problem.attempt.exercise
    assert page.problem.hint_text.isVisible() and exercise.hint in page.problem.hint_text.text()
    answer(qtbot, page, [float(exercise.blanks[0].answer)])
    assert (page.problem.feedback.text(), status(page, 5)) == ("Right.", "shown")


def test_text_that_is_no_number_is_named_and_costs_nothing(qtbot, page):
    page.set_card.go(5)
    answer(qtbot, page, ["<b>"])
    assert "“<b>” is not a number" in page.problem.feedback.text() and status(page, 5) == ""


def test_work_survives_a_look_at_another_set(qtbot, page):
    qtbot.keyClicks(page.problem.answers.fields[0], "12")
    page.set_card.seed.setValue(77)
    assert page.problem.attempt.exercise.grid == PracticeSet(77).exercise(1).grid
    qtbot.keyClick(page.set_card.topic, Qt.Key.Key_End)
    assert page.problem.title.text() == f"1. {TOPICS[-1].title}"
    qtbot.keyClick(page.set_card.topic, Qt.Key.Key_Home)
    page.set_card.seed.setValue(1)
    assert page.problem.answers.fields[0].text() == "12"


def test_each_problem_opens_where_it_can_be_seen(window, page, state, settle):
    for number in range(1, len(TOPICS) + 1):
        window.show_page("Practice")
        page.set_card.go(number)
        exercise = page.problem.attempt.exercise
        page.problem.opener.click()
        settle(state)
        if isinstance(exercise.opens, Lab):
            assert state.document.lab == exercise.opens and window.pages["Lab"].isVisible()
        else:
            assert state.frame.document.table is exercise.opens.table and window.pages["Stages"].isVisible()
            assert state.position.stage == exercise.opens_at


def test_the_worksheet_and_its_key_are_two_files(page, tmp_path, monkeypatch):
    sheet, key = tmp_path / "week 3.pdf", tmp_path / "week 3 answers.pdf"
    monkeypatch.setattr(QInputDialog, "getInt", lambda *_: (9, True))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(sheet), ""))
    page.set_card.worksheet.click()
    for path in (sheet, key):
        assert 2 <= len(re.findall(rb"/Type /Page\b", path.read_bytes())) <= 4
    key.write_text("mine")
    monkeypatch.setattr(prompts, "confirm_replacing", lambda *_: False)
    page.set_card.worksheet.click()
    assert key.read_text() == "mine"


def test_a_worksheet_can_be_cancelled_part_way(app):
    def cancel(share):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        worksheet_and_key(PracticeSet(), 5, cancel)
