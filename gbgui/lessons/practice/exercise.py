"""One practice problem: what is given, what is asked, and how it can go wrong."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from gbgui.document.document import Document, Lab
from gbgui.lessons.rounding import DEFAULT_DIGITS, write_number
from gbgui.lessons.steps import Note, Step, Working, fold
from gbgui.text.digits import equation

Answer: TypeAlias = Fraction | float | bool | str
"""A float is irrational, and a text is the letter of an option."""
LETTERS = "ABCD"


@dataclass(frozen=True)
class Blank:
    """One thing to fill in: a number, yes or no, or one of the problem's options."""

    label: str
    answer: Answer


@dataclass(frozen=True)
class Slip:
    """A known mistake, and what it writes in each blank. None where it leads to nothing in particular."""

    title: str
    why: str
    answers: tuple[Answer | None, ...]


@dataclass(frozen=True)
class Exercise:
    """`grid` is a table that follows the given steps, heading first. `opens` shows the problem live."""

    given: tuple[Step, ...]
    question: str
    blanks: tuple[Blank, ...]
    hint: str
    steps: tuple[Step, ...]
    candidate_slips: tuple[Slip, ...]
    opens: Lab | Document
    grid: tuple[tuple[str, ...], ...] = ()
    opens_at: int = 1
    """The stage at which a document is opened."""
    options: tuple[str, ...] = ()

    @property
    def lettered_options(self) -> list[str]:
        return [f"{letter}.  {text}" for letter, text in zip(LETTERS, self.options, strict=False)]

    @property
    def slips(self) -> tuple[Slip, ...]:
        """The mistakes that give a wrong answer with these numbers."""
        return tuple(slip for slip in self.candidate_slips if self._wrong_entries(slip))

    @property
    def answer_text(self) -> str:
        return "; ".join(_labelled(blank, blank.answer) for blank in self.blanks)

    @property
    def solution(self) -> Working:
        texts = (f"{slip.title}: gives {self._wrong_entries(slip)}. {slip.why}" for slip in self.slips)
        listed = (Note((text,), starts_line=True) for text in texts)
        return Working("Solution", (*self.steps, fold("Common mistakes", *listed)))

    def _wrong_entries(self, slip: Slip) -> str:
        pairs = zip(self.blanks, slip.answers, strict=True)
        return "; ".join(
            _labelled(blank, wrong) for blank, wrong in pairs if wrong is not None and wrong != blank.answer
        )


def number_text(value: Fraction | int) -> str:
    return write_number(Fraction(value), DEFAULT_DIGITS).text


def entry_text(entry: str | bool) -> str:
    return entry if isinstance(entry, str) else "yes" if entry else "no"


def _labelled(blank: Blank, answer: Answer) -> str:
    if isinstance(answer, Fraction):
        return f"{blank.label} = {number_text(answer)}"
    if isinstance(answer, float):
        return equation(blank.label, answer)
    return f"{blank.label}: {entry_text(answer)}"
