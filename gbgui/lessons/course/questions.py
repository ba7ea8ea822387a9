"""What a scene asks of the learner, and how an answer is met."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gbgui.core.errors import InputError
from gbgui.document.document import Document
from gbgui.document.position import Position
from gbgui.lessons.typed import parse_fraction

FIGURE = re.compile(r"\{([^{}|]+)\|([^{}]+)\}")
"""A number in a lesson is written {as shown|where it comes from}, so that a test can work it out again."""
_OPERATOR = re.compile(" ([+−×÷=]) ")
# No answer is asked for to more than two decimals.
_TOLERANCE = 0.0051


def plain(text: str) -> str:
    """As it is shown. A sum is not broken across lines."""
    return _OPERATOR.sub("\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", FIGURE.sub(r"\1", text))


class Reply(NamedTuple):
    right: bool
    text: str


@dataclass(frozen=True)
class Ask:
    """A number to type. `slips` has a reply for each likely wrong answer, and `hint` meets any other."""

    prompt: str
    answer: str
    reply: str
    hint: str
    slips: Mapping[str, str] = field(default_factory=dict)

    @property
    def solution(self) -> str:
        """For a learner who gives up: the method, and then the answer."""
        return plain(f"{self.hint} The answer is {self.answer}.")

    def mark(self, typed: str) -> Reply:
        try:
            value = float(parse_fraction(typed)) if typed.strip() else None
        except InputError as error:
            return Reply(False, str(error))
        for figure, text in ((self.answer, self.reply), *self.slips.items()):
            if value is not None and abs(value - parse_fraction(plain(figure))) <= _TOLERANCE:
                return Reply(figure == self.answer, plain(text))
        return Reply(False, plain(self.hint))


@dataclass(frozen=True)
class Pick:
    """`options` has a reply for each choice, and `right` is the place of the true one."""

    prompt: str
    options: Mapping[str, str]
    right: int

    def mark(self, place: int) -> Reply:
        return Reply(place == self.right, plain(list(self.options.values())[place]))


class Live(NamedTuple):
    """What the window has on show."""

    document: Document
    position: Position
    trial_nu: float | None = None
    trial_l2: float | None = None
    row: int | None = None


@dataclass(frozen=True)
class Try:
    """Something to do in the window, which `changes` these parts of the scene, as `departures` names them.

    It is done once they have changed, or else when `done` says so.
    """

    prompt: str
    reply: str
    changes: tuple[str, ...] = ()
    done: Callable[[Live], bool] | None = None

    def is_done(self, live: Live, departed: set[str]) -> bool:
        return departed <= set(self.changes) and (self.done(live) if self.done else bool(departed))


Question = Ask | Pick | Try
