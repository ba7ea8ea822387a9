"""Scores kept at a few stages, from which those of any stage can be replayed."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

Kept = TypeVar("Kept")

_FIRST_SPACING = 8


class Checkpoints(Generic[Kept]):
    """They thin out, so that there are never more than `most`. One thread may keep while others read."""

    def __init__(self, start: Kept, most: int) -> None:
        self.kept = {0: start}
        self._most, self._spacing = max(2, most), _FIRST_SPACING

    def keep(self, number: int, scores: Kept) -> None:
        if number % self._spacing:
            return
        # Readers may be using the old dictionary, so it is replaced and never changed.
        kept = self.kept | {number: scores}
        if len(kept) > self._most:
            self._spacing *= 2
            kept = {m: each for m, each in kept.items() if m % self._spacing == 0}
        self.kept = kept

    def replay(
        self,
        stages: Iterable[int],
        move: Callable[[Kept, int, int], Kept],
        also: dict[int, Kept] | None = None,
    ) -> Iterator[Kept]:
        """The scores after each of these stages. `move` takes them from one stage to a later one.

        Replay only goes forwards, because undoing a step would round differently.
        """
        for m in stages:
            known = self.kept | (also or {})
            nearest = max(number for number in known if number <= m)
            also = {m: known[m] if nearest == m else move(known[nearest], nearest, m)}
            yield also[m]
