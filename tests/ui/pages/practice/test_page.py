import csv
import re

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFileDialog, QLineEdit

from gbgui.document.document import Lab
from gbgui.lessons.practice.sets import MIXES, TOPICS, PracticeSet
from gbgui.ui.pages.practice.page import PracticePage
from gbgui.ui.pages.practice.worksheet import worksheet_and_key
from gbgui.ui.pages.practice.worksheet_dialog import Plan, WorksheetDialog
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
            qtbot.keyClicks(field, f"{value:.3f}" if isinstance(value, float) else str(value))
        elif isinstance(value, str):
            qtbot.keyClick(field, Qt.Key.Key_Home)
            for _ in range("ABCD".index(value) + 1):
                qtbot.keyClick(field, Qt.Key.Key_Down)
        else:
            qtbot.keyClick(field, Qt.Key.Key_Home)
            qtbot.keyClick(field, Qt.Key.Key_Down if value else Qt.Key.Key_End)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def status(page, number):
    return page.set_card.list.topLevelItem(number - 1).text(2)


@pytest.mark.parametrize("mix", MIXES, ids=lambda mix: mix.key)
def test_a_problem_of_each_kind_is_diagnosed_and_then_solved(qtbot, page, mix):
    if mix is MIXES[1]:
        qtbot.keyClick(page.set_card.topic, Qt.Key.Key_Down)
    for number in range(1, len(mix.topics) + 1):
        exercise = PracticeSet(1, mix).exercise(number)
        slip = exercise.slips[0]
        answer(qtbot, page, slip.answers)
        assert slip.why in page.problem.feedback.text()
        assert status(page, number) == "try again" and not page.solution.isVisible()
        answer(qtbot, page, [blank.answer for blank in exercise.blanks])
        assert status(page, number) == "solved" and slip.why in page.solution.text()
        qtbot.keyClick(page.problem.answers.fields[0], Qt.Key.Key_Return)
    assert page.set_card.hint.text() == f"{len(mix.topics)} solved"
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


@pytest.mark.parametrize("mix", MIXES, ids=lambda mix: mix.key)
def test_each_problem_opens_where_it_can_be_seen_and_then_counts_as_shown(
    qtbot, window, page, state, settle, mix
):
    if mix is MIXES[1]:
        qtbot.keyClick(page.set_card.topic, Qt.Key.Key_Down)
    for number in range(1, len(mix.topics) + 1):
        window.show_page("Practice")
        page.set_card.go(number)
        exercise = page.problem.attempt.exercise
        page.problem.opener.click()
        settle(state)
        assert status(page, number) == "shown"
        if isinstance(exercise.opens, Lab):
            assert state.document.lab == exercise.opens and window.pages["Lab"].isVisible()
        else:
            assert state.frame.document.table is exercise.opens.table and window.pages["Stages"].isVisible()
            assert state.position.stage == exercise.opens_at


def test_the_worksheet_and_its_key_are_two_files(page, tmp_path, monkeypatch):
    sheet, key = tmp_path / "week 3.pdf", tmp_path / "week 3 answers.pdf"
    monkeypatch.setattr(WorksheetDialog, "exec", lambda _: True)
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
        worksheet_and_key(Plan("Quiz", TOPICS, 5, 1, 1), cancel)


def test_answers_and_the_place_outlast_the_window(qtbot, page, state):
    page.set_card.seed.setValue(77)
    answer(qtbot, page, [blank.answer for blank in page.problem.attempt.exercise.blanks])
    page.set_card.go(2)
    page.problem.ask_solution.click()
    page.set_card.go(5)
    answer(qtbot, page, ["1,5"])
    QSettings().setValue("practice/answers/77/stump/3", "{damaged")
    QSettings().sync()
    again = PracticePage(state)
    assert (again.set_card.seed.value(), again.set_card.number) == (77, 5)
    assert [status(again, number) for number in (1, 2, 3, 5)] == ["solved", "shown", "", "try again"]
    assert again.problem.answers.fields[0].text() == "1,5" and again.problem.feedback.text()
    again.deleteLater()


def test_a_solution_seen_in_one_list_is_seen_in_another(qtbot, page):
    page.problem.ask_solution.click()
    for _ in MIXES:
        qtbot.keyClick(page.set_card.topic, Qt.Key.Key_Down)
    assert page.set_card.problems.kind is TOPICS[0] and status(page, 1) == "shown"


def test_answers_are_handed_in_as_typed_and_as_text(qtbot, page, tmp_path, monkeypatch):
    assert not page.set_card.hand_in.isEnabled()
    page.set_card.seed.setValue(2027)
    page.set_card.go(6)
    answer(qtbot, page, ["=1+1"])
    page.set_card.go(5)
    for typed in ("9", "7/5"):
        answer(qtbot, page, [typed])
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "mine.csv"), ""))
    page.set_card.hand_in.click()
    assert list(csv.reader((tmp_path / "mine.csv").read_text("utf-8-sig").splitlines()))[1:] == [
        ["2027", "5", "The best step γ*", "γ*: 7/5", "solved", "1", "no"],
        ["2027", "6", "γ* for a constant h", "γ*: =1+1", "not checked", "0", "no"],
    ]


def test_versions_differ_and_only_the_key_has_their_numbers(page, monkeypatch):
    dialog = WorksheetDialog(page, TOPICS[-2:])
    dialog.title.setText("Quiz <b>")
    dialog.count.setValue(2)
    dialog.versions.setValue(2)
    plan, written, draw = dialog.plan, {}, QPainter.drawText
    assert plan.seed >= 10**8 and plan.topics == TOPICS[-2:]

    def record(painter, *arguments):
        written.setdefault(id(painter), []).append(arguments[-1])
        draw(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", record)
    worksheet_and_key(plan, lambda share: None)
    monkeypatch.undo()
    sheet, key = map("\n".join, written.values())
    for letter, problems in plan.sets.items():
        assert f"Quiz <b>, version {letter}" in sheet and problems.exercise(2).question in sheet
        assert str(problems.seed) in key and str(problems.seed) not in sheet
    assert plan.sets["A"].exercise(2).question != plan.sets["B"].exercise(2).question
    for topic in plan.topics:
        dialog.kinds[topic].click()
    assert not dialog.save.isEnabled()
