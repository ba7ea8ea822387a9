"""Random choices that depend on a key alone.

They come from SHA-256, because `random` and numpy may change theirs in any release, and a class that
shares a seed does not share a Python.
"""

import hashlib
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from typing import TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, key: str, turn: int = 0) -> None:
        self._key, self._turn = key, turn
        self._throws = count()

    def pick(self, options: Sequence[T]) -> T:
        digest = hashlib.sha256(f"{self._key}/{next(self._throws)}".encode()).digest()
        return options[int.from_bytes(digest) % len(options)]

    def in_turn(self, options: Sequence[T]) -> T:
        """Not random, so that neighbouring problems differ."""
        return options[self._turn % len(options)]

    def whole(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return self.pick(range(low, high + 1))

    def vector(self, length: int, low: int, high: int) -> tuple[Fraction, ...]:
        return tuple(Fraction(self.whole(low, high)) for _ in range(length))

    def sample(self, options: Sequence[T], size: int) -> list[T]:
        """Without replacement, in random order."""
        left = list(options)
        return [left.pop(self.whole(0, len(left) - 1)) for _ in range(size)]
