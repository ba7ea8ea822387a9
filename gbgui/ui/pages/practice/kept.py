"""The student's answers and their place, kept with the settings so that they outlast the window."""

import json
from contextlib import suppress

from PySide6.QtCore import QSettings

from gbgui.lessons.practice.marking import mark_answers
from gbgui.lessons.practice.sets import LARGEST_SEED, MIXES, TOPICS, PracticeSet, Topic
from gbgui.ui.pages.practice.attempt import Attempt

_PLACE, _ANSWERS = "practice/place", "practice/answers"
_FIELDS = ("entries", "wrong_tries", "solved", "hint_shown", "solution_shown")
_LAST_NUMBER = 100_000
_DAMAGED = (ValueError, LookupError, TypeError)

Attempts = dict[tuple[int, Topic], Attempt]
"""Of one seed, by each problem's number and kind."""


def keep_place(problems: PracticeSet, number: int) -> None:
    QSettings().setValue(_PLACE, f"{problems.seed}/{problems.kind.key}/{number}")


def kept_place() -> tuple[PracticeSet, int]:
    with suppress(*_DAMAGED):
        seed, key, number = str(QSettings().value(_PLACE)).split("/")
        kind = {each.key: each for each in (*MIXES, *TOPICS)}[key]
        if 0 <= int(seed) <= LARGEST_SEED and 0 < int(number) <= _LAST_NUMBER:
            return PracticeSet(int(seed), kind), int(number)
    return PracticeSet(), 1


class KeptAttempts:
    """A problem has one attempt, whichever list it is met in, and one key, so that two windows can share."""

    def __init__(self) -> None:
        self._by_seed: dict[int, Attempts] = {}

    def attempt(self, problems: PracticeSet, number: int) -> Attempt:
        attempts, key = self._of(problems.seed), (number, problems.topic_of(number))
        if key not in attempts:
            attempts[key] = Attempt.at(problems.exercise(number))
        return attempts[key]

    def keep(self, problems: PracticeSet, number: int) -> None:
        attempt, key = self.attempt(problems, number), _key(problems.seed, problems.topic_of(number), number)
        if attempt.begun or QSettings().contains(key):
            saved = {name: getattr(attempt, name) for name in _FIELDS}
            QSettings().setValue(key, json.dumps(saved | {"checked": attempt.marking is not None}))

    def begun(self, seed: int) -> Attempts:
        return {key: attempt for key, attempt in self._of(seed).items() if attempt.begun}

    def listed_in(self, problems: PracticeSet) -> dict[int, Attempt]:
        attempts = self._of(problems.seed).items()
        return {
            number: attempt for (number, topic), attempt in attempts if topic == problems.topic_of(number)
        }

    def _of(self, seed: int) -> Attempts:
        if seed not in self._by_seed:
            self._by_seed[seed] = _read(seed)
        return self._by_seed[seed]


def _key(seed: int, topic: Topic, number: int) -> str:
    return f"{_ANSWERS}/{seed}/{topic.key}/{number}"


def _read(seed: int) -> Attempts:
    settings, topics = QSettings(), {topic.key: topic for topic in TOPICS}
    settings.beginGroup(f"{_ANSWERS}/{seed}")
    attempts: Attempts = {}
    for key in settings.allKeys():
        # A damaged entry, or one of a kind from a later release, is left where it is.
        with suppress(*_DAMAGED):
            name, number = key.split("/")
            saved, exercise = (
                json.loads(str(settings.value(key))),
                PracticeSet(seed, topics[name]).exercise(int(number)),
            )
            attempt = Attempt(exercise, **{field: saved[field] for field in _FIELDS})
            marking = mark_answers(exercise, attempt.entries)
            attempt.marking = marking if saved["checked"] else None
            attempts[int(number), topics[name]] = attempt
    return attempts
