"""A node's candidate splits, put into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbgui.core.fit.split_search import FeatureCandidates
from gbgui.core.model.tree import Split
from gbgui.document.rules import split_text
from gbgui.document.table import Column
from gbgui.text.digits import show_number
from gbgui.text.phrases import counted, listed


@dataclass(frozen=True, eq=False)
class Option:
    """Candidate `place` of one feature."""

    of: FeatureCandidates
    place: int
    column: Column

    @property
    def error(self) -> float:
        return float(self.of.errors[self.place])

    @property
    def verdict(self) -> str:
        return "chosen" if self.place == self.of.winner else "tie" if self.place in self.of.ties else ""

    @property
    def question(self) -> str:
        of, count = self.of, int(self.of.counts[self.place])
        levels = of.levels or ()
        split = Split(
            of.feature,
            threshold=float(of.thresholds[self.place]) if of.levels is None else None,
            left_levels=levels[:count],
            right_levels=levels[count:],
            missing_left=bool(of.missing_left[self.place]),
            saw_missing=of.has_missing,
            unseen_left=False,
            gain=float(of.gains[self.place]),
            left=0,
            right=0,
        )
        return split_text(split, self.column)


@dataclass(frozen=True, eq=False)
class Options:
    """`found` and `columns` have an entry for each feature."""

    found: Sequence[FeatureCandidates]
    columns: Sequence[Column]

    @cached_property
    def ranked(self) -> list[FeatureCandidates]:
        """The features that have a candidate, best first."""
        usable = [each for each in self.found if len(each.gains)]
        return sorted(usable, key=lambda each: (each.winner is None, not each.ties, -each.gains.max()))

    def count(self, only: FeatureCandidates | None = None) -> int:
        return sum(len(each.gains) for each in ([only] if only else self.found))

    def option(self, of: FeatureCandidates, place: int) -> Option:
        return Option(of, place, self.columns[of.feature])

    def best(self, of: FeatureCandidates) -> Option:
        return self.option(of, int(of.gains.argmax()) if of.winner is None else of.winner)

    def listed(self, only: FeatureCandidates | None, most: int) -> list[Option]:
        """The best `most` candidates, best first."""
        keyed = [
            (place != each.winner, -float(each.gains[place]), each.feature, place)
            for each in ([only] if only else self.ranked)
            for place in {self.best(each).place, *np.argsort(-each.gains, kind="stable")[:most].tolist()}
        ]
        return [self.option(self.found[feature], place) for *_, feature, place in sorted(keyed)[:most]]

    @property
    def summary(self) -> str:
        if not self.ranked:
            cause = "No split is possible here: too few rows, or no feature that varies among them."
            return self._screened.strip() or cause
        first = self.ranked[0]
        best, before = self.best(first), show_number(first.error_before)
        change = f"the sum of squares from {before} to {show_number(best.error)}"
        if first.winner is None:
            return f"This leaf was not split. At best, {best.question} would take {change}.{self._screened}"
        told = f"The best of {counted(self.count(), 'split')} takes {change}."
        if ties := sum(len(each.ties) for each in self.found):
            told += f" It ties with {counted(ties, 'other')}: first column wins, then lowest threshold."
        return told + self._screened

    @property
    def _screened(self) -> str:
        names = listed([self.columns[each.feature].name for each in self.found if each.screened], 3)
        return names and f" Not tried, as the levels differ here by no more than chance: {names}."
