"""Phase 1: the residuals as arrows, the direction fitted to them, and what remains after the update."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.document.position import Phase
from gbgui.text.bidi import isolated
from gbgui.text.digits import leaf_name
from gbgui.text.labels import shortened
from gbgui.ui.charts.feature_scale import FeatureScale, scattered
from gbgui.ui.charts.row_loss import row_loss_picture
from gbgui.ui.frame import Frame, Selection
from gbgui.ui.plot.marks import BELOW, MOST_MARKS, Box, Cloud, Dots, Label, Mark, Segments, Shape, Span
from gbgui.ui.plot.picture import Axis, Key, Picture, arrow_key, dot_key, span_of
from gbgui.ui.row_groups import RowGroups, by_leaf_colour
from gbgui.ui.widgets.theme import Ink, Paint

# Up to this many rows, each has room for two arrows side by side.
_ROOMY = 60
# Of more leaves than this, only the widest have a band of colour.
_MOST_BANDS = 64


@dataclass(frozen=True, eq=False)
class Residuals:
    """Laid out along `scale` if there is one, else by leaf if that is asked and known, else by row."""

    before: Floats
    h: Floats | None = None
    """A value for each leaf or, with no `leaf`, for each row."""
    leaf: Ints | None = None
    after: Floats | None = None
    rows: Ints | None = None
    """Each entry's table row, when that is not simply its place."""
    by_leaf: bool = False
    leaf_rows: Ints | None = None
    """How many entries each leaf has, to save counting them."""
    scale: FeatureScale | None = None
    row_groups: RowGroups | None = None
    names: tuple[str, str, str] = ("r before", "h, the leaf mean", "r − νγ*h after")
    unit: str = "residual"
    selected: int | None = None
    lit_leaves: range = range(0)
    caption: str = ""
    hold: Hashable = None

    @property
    def grouped(self) -> bool:
        return self.by_leaf and self.leaf is not None and self.scale is None

    @property
    def offset(self) -> float:
        """How far each arrow stands to the side of its row's place."""
        if self.after is None or len(self.before) > _ROOMY:
            return 0.0
        span = self._x_axis.span
        return (span[1] - span[0]) * (0.007 if self.scale else min(0.16 / len(self.before), 0.022))

    @property
    def _narrow_leaf(self) -> Ints:
        """In the fewest bytes, which sort and count fastest."""
        assert self.leaf is not None and self.h is not None
        return self.leaf.astype(np.min_scalar_type(len(self.h) - 1), copy=False)

    @cached_property
    def leaf_edges(self) -> Floats:
        assert self.leaf is not None and self.h is not None
        counts = np.bincount(self.leaf, minlength=len(self.h)) if self.leaf_rows is None else self.leaf_rows
        return np.concatenate(([0], np.cumsum(counts))) - 0.5

    @cached_property
    def places(self) -> Floats:
        """Each entry's x."""
        if self.scale:
            return self.scale.places
        places = _counting(len(self.before))
        if not self.grouped or self.leaf is None:
            return places
        if len(places) > MOST_MARKS:
            return self._place_in_leaf(slice(None), self.leaf)
        # Rows too many to be named go from least to greatest within a leaf.
        order = np.arange(len(places)) if len(places) <= _ROOMY else np.argsort(self.before)
        order = order[np.argsort(self._narrow_leaf[order], kind="stable")]
        ranks = np.empty(len(places))
        ranks[order] = places
        return ranks

    def picture(self) -> Picture:
        many = len(self.before) > MOST_MARKS
        values = [vector for vector in (self.before, self.h, self.after) if vector is not None]
        low, high = span_of(0.0, *values, margin=0.07)
        if self.by_leaf and self.scale is None:
            high += 0.14 * (high - low)  # Room for the leaves' names, even in a short plot.
        marks = [*self._backdrop(), *(self._clouds() if many else self._arrows()), *self._spotlight(many)]
        hold = None if self.hold is None else (self.hold, len(self.before))
        return Picture(
            self._x_axis, Axis(self.unit, (low, high)), marks, self._legend(many), self.caption, hold
        )

    @cached_property
    def _x_axis(self) -> Axis:
        count = len(self.before)
        if self.scale:
            return self.scale.axis
        span = -0.5, max(count, 1) - 0.5
        if count > _ROOMY and (self.grouped or count > MOST_MARKS):
            within = "colours side by side" if count > MOST_MARKS else "least to greatest"
            return Axis(f"rows by leaf, {within}" if self.grouped else "rows, in table order", span, ())
        rows = np.arange(count) if self.rows is None else self.rows
        return Axis("row", span, [str(row + 1) for row in rows[np.argsort(self.places)].tolist()])

    def _place_in_leaf(self, index: Ints | slice, leaf: Ints) -> Floats:
        """Many rows are scattered across a lane of their leaf, which needs no sort."""
        lane = (
            sum(number * rows[index] for number, (rows, _) in enumerate(self.row_groups.inks()))
            if self.row_groups
            else 0
        )
        return (
            self.leaf_edges[leaf[index]]
            + (lane + scattered(len(leaf))[index]) * self._lane_widths[leaf[index]]
        )

    @property
    def _lane_widths(self) -> Floats:
        """Each colour has a lane in each leaf, as a row's two arrows stand side by side."""
        lanes = (len(self.row_groups.inks()) if self.row_groups else 1) + (self.after is not None)
        return np.diff(self.leaf_edges) / lanes

    def _backdrop(self) -> Iterator[Mark]:
        if self.scale:
            yield from self.scale.gap_marks()
        if self.grouped:
            total, lit, is_few = self.leaf_edges[-1], self.lit_leaves, len(self.leaf_edges) <= _MOST_BANDS + 1
            if lit and not is_few:
                yield Box((self.leaf_edges[lit.start], self.leaf_edges[lit.stop]), alpha=0.2, least=4)
            for leaf, (left, right) in enumerate(zip(self.leaf_edges, self.leaf_edges[1:], strict=False)):
                if is_few or right - left > total / _MOST_BANDS:
                    yield Box((left, right), ink=leaf, alpha=0.2 if is_few and leaf in lit else 0.07)
                if right - left > total / 40:
                    yield Label(
                        (left + right) / 2, np.inf, leaf_name(leaf), leaf, (BELOW,), True, True, gap=2
                    )
        yield Segments(-np.inf, 0, np.inf, 0, Ink.FAINT)

    def _arrows(self) -> Iterator[Mark]:
        roomy = len(self.before) <= _ROOMY
        lit = np.ones(len(self.before), bool)
        if self.lit_leaves and self.leaf is not None and not self.grouped:
            lit = (self.leaf >= self.lit_leaves.start) & (self.leaf < self.lit_leaves.stop)
        groups = self.row_groups.inks() if self.row_groups else [(lit, Ink.TEXT)]
        layers = [(self.before, ~lit, Ink.BORDER), *((self.before, rows & lit, ink) for rows, ink in groups)]
        if self.after is not None:
            # In a crowd, the after would hide which rows had no say.
            layers.append(
                (self.after, lit if roomy or not self.row_groups else lit & self.row_groups.fitted, Ink.AFTER)
            )
        if roomy:
            yield from self._direction()
        for values, rows, ink in layers:
            at = self.places[rows] + (self.offset if values is self.after else -self.offset)
            if roomy:
                yield Segments(at, 0, at, values[rows], ink, 1.8, head=7)
            else:
                # The bars on top are paled, so that h and the tips of those beneath stand out.
                on_top = values is self.after or (self.after is None and ink is Ink.TEXT)
                alpha = 0.6 if on_top and self.scale is None else 1
                yield Segments(at, 0, at, values[rows], ink, alpha=alpha, packed=self.scale is None)
        if not roomy:
            yield from self._direction()

    def _direction(self) -> Iterator[Mark]:
        if self.h is None:
            return
        if self.grouped:
            inset = 0.06 if len(self.before) <= _ROOMY else 0
            left, right, h = self.leaf_edges[:-1] + inset, self.leaf_edges[1:] - inset, self.h
            if not inset:
                yield Segments(left, h, right, h, Ink.CARD, 4.4, alpha=0.8)
            for leaves, ink in by_leaf_colour(np.arange(len(h))):
                yield Segments(left[leaves], h[leaves], right[leaves], h[leaves], ink, 2.4)
            return
        size = min(max(260 / len(self.before), 7), 16 if self.scale else 30)
        if self.leaf is None:
            yield Dots(self.places, self.h, 0, size, Shape.DASH)
        elif len(self.before) > MOST_MARKS:
            yield Cloud(
                self.places, np.zeros(len(self.before)), range(len(self.h)), self.leaf, y_shifts=self.h
            )
        else:
            for chosen, ink in by_leaf_colour(self.leaf):
                yield Dots(self.places[chosen], self.h[self.leaf[chosen]], ink, size, Shape.DASH)

    def _clouds(self) -> Iterator[Mark]:
        layers: list[tuple[Floats, Bools | None, Paint]] = [(self.before, None, Ink.TEXT)]
        if self.row_groups:
            layers = [(self.before, rows, ink) for rows, ink in self.row_groups.inks()]
        if self.after is not None:
            layers.append((self.after, None, Ink.AFTER))
        leaf = None if self.leaf is None else self._narrow_leaf
        for lane, (values, rows, ink) in enumerate(layers):
            if self.grouped:
                x, widths = scattered(len(values)), self._lane_widths
                starts = self.leaf_edges[:-1] + lane * widths
                yield Cloud(x, values, [ink] * len(starts), leaf, starts, widths, chosen=rows)
            else:
                yield Cloud(self.places, values, [ink], chosen=rows)
        yield from self._direction()

    def _spotlight(self, many: bool) -> Iterator[Mark]:
        if self.selected is None:
            return
        index = self.selected
        if many and self.grouped and self.leaf is not None:
            x = float(self._place_in_leaf(np.array([index]), self.leaf)[0])
        else:
            x = float(self.places[index])
        half = 0.0 if self.scale else 0.42
        yield Box((x - half, x + half), alpha=0.13, least=14)
        if len(self.before) > _ROOMY:
            yield Segments(x, 0, x, self.before[index], Ink.ACCENT, 2.2, head=8)

    def _legend(self, many: bool) -> list[Key]:
        key = dot_key if many else arrow_key
        legend = [key(self.names[0], Ink.TEXT)]
        if self.h is not None:
            leaves = 1 if self.leaf is None else min(len(self.h), 3)
            sample = [
                Segments(leaf / leaves, 0.5, (leaf + 1) / leaves, 0.5, leaf, 2.4) for leaf in range(leaves)
            ]
            legend.append(Key(self.names[1], sample))
        if self.after is not None:
            legend.append(key(self.names[2], Ink.AFTER))
        exceptions = self.row_groups.exceptions() if self.row_groups else []
        return legend + [key(text, ink) for _, text, ink in exceptions]


@lru_cache(maxsize=1)
def _counting(count: int) -> Floats:
    return np.arange(count, dtype=float)


def residuals_title(frame: Frame) -> str:
    if frame.class_name:
        return f"Pseudo-residuals for {isolated(shortened(frame.class_name, 12))}"
    return "Residual vectors" if frame.run.loss.is_quadratic else "Pseudo-residuals"


def residuals_of(frame: Frame, selection: Selection) -> Residuals:
    """Grouped by leaf."""
    loss, vectors = frame.run.loss, frame.vectors
    term = frame.term if frame.reached(Phase.TREE) else None
    return Residuals(
        vectors.g,
        term.h if term else None,
        vectors.leaf if term else None,
        vectors.g_after if frame.reached(Phase.UPDATE) else None,
        frame.run.problem.rows,
        by_leaf=True,
        leaf_rows=term.tree.leaf_rows if term and vectors.drawn is None else None,
        row_groups=frame.row_groups,
        names=_names(frame),
        unit="residual" if loss.is_quadratic else "g",
        selected=frame.index_of(selection.row),
        lit_leaves=frame.lit_leaves(selection),
        caption="" if loss.is_quadratic else f"Not the plain residual: g = {loss.gradient_text}.",
    )


def first_span(frame: Frame) -> Span:
    """That of the gradients at F₀, on a spread of rows."""
    run, vectors, some = frame.run, frame.vectors, slice(None, None, 1 + len(frame.vectors.g) // 10_000)
    y = vectors.y[some]
    scores = run.problem.score(np.outer(run.f0, np.ones(len(y))), some)
    g = vectors.loss.negative_gradient(y, run.loss.output_score(scores, vectors.output))
    return span_of(0.0, g, margin=0.07)


def row_picture(frame: Frame, index: int) -> Picture:
    vectors = frame.vectors
    y, F, spread = float(vectors.y[index]), float(vectors.before[index]), float(np.ptp(vectors.y[:1000]))
    offset = float(vectors.score(slice(index, index + 1))[0]) - F
    rest = 0.0
    if frame.class_name:
        whole = frame.run.loss.pointwise(frame.run.problem.y[[index]], vectors.all_before[:, [index]])
        rest = float((whole - vectors.loss.pointwise(np.array([y]), np.array([F + offset])))[0])
    return row_loss_picture(vectors.loss, y, F, offset, spread, frame.row_of(index), rest)


def _names(frame: Frame) -> tuple[str, str, str]:
    term, quadratic = frame.term, frame.run.loss.is_quadratic
    own = "vote" if frame.run.recipe.step == "adaboost" else "mean"
    h = "h, as changed" if term and term.edited else f"h, the leaf {own}"
    if frame.library:
        h = "h, leaf value ÷ ν" if frame.vectors.parts < 2 else f"h of tree {frame.vectors.part + 1:,}"
    if term is None:
        return "r = y − F₀" if quadratic else "g at F₀", h, ""
    if not frame.position.finished:
        return "r = y − F" if quadratic else "g", h, ""
    return ("r before", h, f"r − {frame.update_name} after") if quadratic else ("g before", h, "g after")
