"""Marking typed answers, and naming the mistake behind a wrong one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction

from gbgui.core.errors import InputError
from gbgui.lessons.practice.exercise import Answer, Blank, Exercise, Slip
from gbgui.lessons.typed import parse_fraction

# A decimal may be rounded, to this many places or more.
FEWEST_PLACES = 2


class Grade(Enum):
    RIGHT = auto()
    WRONG = auto()
    EMPTY = auto()
    UNREADABLE = auto()


@dataclass(frozen=True)
class Marking:
    """A mark for each blank, the known mistakes that explain the wrong ones, and remarks on the typing."""

    marks: tuple[Grade, ...]
    slips: tuple[Slip, ...]
    remarks: tuple[str, ...]

    @property
    def right(self) -> bool:
        return all(mark is Grade.RIGHT for mark in self.marks)


def mark_answers(exercise: Exercise, entries: Sequence[str | bool]) -> Marking:
    """Each entry is the text typed for a number, or what was chosen. Empty text is no answer yet."""
    marked = [_mark(blank, entry) for blank, entry in zip(exercise.blanks, entries, strict=True)]
    marks, answers, remarks = zip(*marked, strict=True)
    found: list[Slip] = []
    for place, mark in enumerate(marks):
        if mark is Grade.WRONG:
            found += _explanations(exercise.slips, answers, place)
    return Marking(marks, tuple(dict.fromkeys(found)), tuple(filter(None, remarks)))


def _mark(blank: Blank, entry: str | bool) -> tuple[Grade, Answer | None, str]:
    if isinstance(entry, str) and not entry.strip():
        return Grade.EMPTY, None, ""
    try:
        answer = (
            parse_fraction(entry) if isinstance(entry, str) and not isinstance(blank.answer, str) else entry
        )
    except InputError as error:
        return Grade.UNREADABLE, None, str(error)
    if _stands_for(answer, blank.answer):
        return Grade.RIGHT, answer, ""
    if _stands_for(answer, blank.answer, fewest_places=1):
        exactly = ", or a fraction" * isinstance(blank.answer, Fraction)
        return Grade.WRONG, answer, f"{blank.label} is close. Give two decimal places or more{exactly}."
    return Grade.WRONG, answer, ""


def _stands_for(typed: Answer | None, value: Answer | None, fewest_places: int = FEWEST_PLACES) -> bool:
    if not isinstance(typed, Fraction) or not isinstance(value, Fraction | float):
        return typed is not None and type(typed) is type(value) and typed == value
    value = Fraction(value)
    scales = (10**places for places in range(fewest_places, 20))
    return typed == value or any(
        scale % typed.denominator == 0 and 2 * scale * abs(typed - value) <= 1 for scale in scales
    )


def _explanations(slips: Sequence[Slip], answers: Sequence[Answer | None], place: int) -> list[Slip]:
    """Of the slips that give this blank's answer, those that agree best with the other blanks."""
    agreement = {
        slip: sum(map(_stands_for, answers, slip.answers))
        for slip in slips
        if _stands_for(answers[place], slip.answers[place])
    }
    # Half of all guesses at yes or no match, so that alone is no evidence.
    needed = len(answers) if isinstance(answers[place], bool) else max(agreement.values(), default=0)
    return [slip for slip, count in agreement.items() if count == needed]
