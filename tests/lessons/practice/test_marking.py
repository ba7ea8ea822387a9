from fractions import Fraction

import pytest

from gbgui.document.document import Lab
from gbgui.lessons.practice.exercise import Blank, Exercise, Slip
from gbgui.lessons.practice.marking import Grade, mark_answers

THIRD = Slip("Third", "", (Fraction(1, 3),))
LUCKY = Slip("Lucky", "", (Fraction(-45, 8),))


def exercise_with(answers, *slips):
    return Exercise((), "", tuple(Blank("x", answer) for answer in answers), "", (), slips, Lab())


ONE = exercise_with([Fraction(-45, 8)], THIRD, LUCKY)


@pytest.mark.parametrize("typed", ["-5.625", "−45/8", " -90 / 16 ", "-5.63", "-5.62", "-5,62", "-5.6250"])
def test_decimals_fractions_and_fair_rounding_are_right(typed):
    assert mark_answers(ONE, [typed]).right


@pytest.mark.parametrize("typed", ["5.625", "-5.626", "-5.61", "-6", "0"])
def test_other_numbers_are_wrong_with_no_diagnosis(typed):
    marking = mark_answers(ONE, [typed])
    assert (marking.marks, marking.slips) == ((Grade.WRONG,), ())


def test_too_few_places_are_asked_for_again():
    marking = mark_answers(ONE, ["-5.6"])
    assert not marking.right and "two decimal places" in marking.remarks[0]


@pytest.mark.parametrize(
    ("typed", "mark"), [(" ", Grade.EMPTY), ("abc", Grade.UNREADABLE), ("1/0", Grade.UNREADABLE)]
)
def test_what_is_no_number_is_not_called_wrong(typed, mark):
    assert mark_answers(ONE, [typed]).marks == (mark,)


def test_a_rounded_mistake_is_named_and_a_lucky_one_is_not_listed():
    assert mark_answers(ONE, ["0.33"]).slips == (THIRD,)
    assert ONE.slips == (THIRD,)


def test_a_wrong_yes_or_no_needs_its_number_to_be_diagnosed():
    reversed_sign, slope = Slip("Sign", "", (Fraction(-2), False)), Slip("Slope", "", (Fraction(2), False))
    exercise = exercise_with([Fraction(2), True], reversed_sign, slope)
    assert mark_answers(exercise, ["-2", False]).slips == (reversed_sign,)
    assert mark_answers(exercise, ["2", False]).slips == (slope,)
    assert mark_answers(exercise, ["7", False]).slips == ()
