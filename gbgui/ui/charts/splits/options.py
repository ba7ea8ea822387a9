"""A node's candidate splits, put into words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gbgui.core.fit.recipe import Penalties, Recipe
from gbgui.core.fit.split_search import FeatureCandidates
from gbgui.core.fit.step_rules import StepRule
from gbgui.core.model.tree import Split
from gbgui.document.rules import split_text
from gbgui.document.table import Column
from gbgui.lessons.rounding import without_noise
from gbgui.text.digits import show_number
from gbgui.text.phrases import counted, listed
from gbgui.text.shortfall import shortfall


@dataclass(frozen=True, eq=False)
class Option:
    """Candidate `place` of one feature."""

    of: FeatureCandidates
    place: int
    column: Column

    @property
    def gain(self) -> float:
        return float(without_noise(float(self.of.gains[self.place]), 1e-3 * self.of.error_before))

    @property
    def means(self) -> tuple[float, float]:
        """If yes, and if no."""
        yes, no = float(self.of.left_means[self.place]), float(self.of.right_means[self.place])
        return float(without_noise(yes, no)), float(without_noise(no, yes))

    def sums(self, l2: float) -> list[tuple[float, float, float]]:
        """G, H and S under the second-order rule: if yes, if no, and with no split."""
        H = [float(self.of.left_weights[self.place]), float(self.of.right_weights[self.place])]
        G = [mean * weight for mean, weight in zip(self.means, H, strict=True)]
        sides = *zip(G, H, strict=True), (float(without_noise(sum(G), 10 * G[0])), sum(H))
        return [(g, h, g * g / (h + l2)) for g, h in sides]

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
    """`found` and `columns` have an entry for each feature. `pruned` is for a leaf that was once split."""

    found: Sequence[FeatureCandidates]
    columns: Sequence[Column]
    recipe: Recipe
    pruned: bool = False

    @property
    def penalties(self) -> Penalties | None:
        return self.recipe.shape.penalties

    @property
    def squares(self) -> str:
        return "weighted squares" if self.recipe.step is StepRule.ADABOOST else "sum of squares"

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
            if self.penalties and self.penalties.min_cover:
                least = show_number(self.penalties.min_cover)
                cause = f"No split here leaves each side enough rows and the least cover, H ≥ {least}."
            return self._screened.strip() or cause
        first = self.ranked[0]
        best, before = self.best(first), show_number(first.error_before)
        if self.penalties:
            yes, no, whole = (show_number(S) for *_, S in best.sums(self.penalties.l2))
            change = f"{show_number(best.gain)}: S is {yes} if yes and {no} if no, and {whole} unsplit"
        else:
            after = show_number(best.error)
            change = f"{show_number(best.gain)}, taking the {self.squares} from {before} to {after}"
        if first.winner is None:
            return self._why_a_leaf(best, change) + self._screened
        told = f"The best of {counted(self.count(), 'split')} gains {change}."
        if self.penalties and best.gain < self.penalties.min_gain:
            told += " That is under the least gain, but a split below it is not."
        if ties := sum(len(each.ties) for each in self.found):
            told += f" It ties with {counted(ties, 'other')}: first column wins, then lowest threshold."
        return told + self._screened

    def _why_a_leaf(self, best: Option, change: str) -> str:
        if self.penalties and self.pruned:
            short = shortfall(best.gain, self.penalties.min_gain)
            return f"Pruned: the best split, {best.question}, fell short of the least gain, {short}."
        told = f"This leaf was not split. At best, {best.question} would gain {change}."
        return told + " A split must gain over 10⁻⁶." * bool(self.penalties and best.gain <= 1e-6)

    @property
    def _screened(self) -> str:
        names = listed([self.columns[each.feature].name for each in self.found if each.screened], 3)
        return names and f" Not tried, as the levels differ here by no more than chance: {names}."
