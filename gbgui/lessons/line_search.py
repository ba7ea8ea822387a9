"""One line search under squared error: its sums, exact when r and h are fractions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gbgui.core.losses.solvers import Outcome, solve_quadratic
from gbgui.lessons.expressions import Value, shown_places
from gbgui.lessons.rounding import without_noise


@dataclass(frozen=True)
class Entry:
    """One row's residual, direction and weight."""

    r: Value
    h: Value
    w: Value | None = None

    def after(self, step: Value) -> Value:
        return without_noise(self.r - step * self.h, self.r)


@dataclass(frozen=True)
class LineSearch:
    """Of its `count` rows it keeps only those that the working writes out, so any size is cheap to tell."""

    shown: tuple[Entry, ...]
    count: int
    nu: Value
    A: Value
    B: Value
    gamma: Value | None
    outcome: Outcome
    loss_before: Value
    least_loss: Value
    loss_after: Value
    overlap: Value
    """Σ(r − γ*h)h, which is 0 when γ* is right."""

    @property
    def moves(self) -> bool:
        return self.outcome.moves

    @property
    def best_step(self) -> Value:
        """γ*, or 0 when the direction is rejected."""
        return self.gamma if self.moves and self.gamma is not None else Fraction(0)

    @property
    def step(self) -> Value:
        return self.nu * self.best_step

    @property
    def weighted(self) -> bool:
        return self.shown[0].w is not None

    def loss_at(self, gamma: Value) -> Value:
        return self.loss_before - gamma * self.A + gamma * gamma * self.B / 2


def search_line(r: Sequence[Value], h: Sequence[Value], nu: Value = Fraction(1)) -> LineSearch:
    """Every loss is summed directly, so that the working's checks can fail."""
    entries = [Entry(*pair) for pair in zip(r, h, strict=True)]
    A = sum((entry.r * entry.h for entry in entries), Fraction(0))
    B = sum((entry.h * entry.h for entry in entries), Fraction(0))
    _, outcome = solve_quadratic(Fraction(A), Fraction(B))
    best = A / B if outcome.moves else 0
    before, least, after = (
        half_sum_of_squares(entry.after(step) for entry in entries) for step in (0, best, nu * best)
    )
    overlap = without_noise(sum(entry.after(best) * entry.h for entry in entries), math.sqrt(before * B))
    shown = tuple(entries[place] for place in shown_places(len(entries)))
    return LineSearch(
        shown, len(entries), nu, A, B, A / B if B else None, outcome, before, least, after, overlap
    )


def half_sum_of_squares(values: Iterator[Value]) -> Value:
    return sum((value * value for value in values), Fraction(0)) / 2


def leaf_order(leaves: Sequence[str]) -> list[str]:
    """Each name once, with 2 before 10."""
    return sorted(set(leaves), key=lambda name: (len(name), name))


def leaf_members(leaves: Sequence[str]) -> dict[str, list[int]]:
    members: dict[str, list[int]] = {leaf: [] for leaf in leaf_order(leaves)}
    for row, leaf in enumerate(leaves):
        members[leaf].append(row)
    return members


def leaf_means(r: Sequence[Value], leaves: Sequence[str]) -> tuple[Value, ...]:
    """The direction that a tree with these leaves gives: each row gets the mean of r in its leaf."""
    means = {
        leaf: sum((r[row] for row in rows), Fraction(0)) / len(rows)
        for leaf, rows in leaf_members(leaves).items()
    }
    return tuple(means[leaf] for leaf in leaves)
