"""The model beside the data: along one feature, and as fitted against observed."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gbgui.core.arrays import Bools, Floats, Ints
from gbgui.ui.charts.feature_scale import FeatureScale
from gbgui.ui.charts.fit.coinciding import fan_out
from gbgui.ui.charts.fit.weighting import Weighting
from gbgui.ui.plot.marks import MOST_MARKS, Box, Cloud, Dots, Mark, Points, Polyline, Segments, Shape
from gbgui.ui.plot.picture import Axis, Key, Picture, dot_key, line_key, span_of
from gbgui.ui.row_groups import RowGroups, by_leaf_colour
from gbgui.ui.widgets.theme import Ink, Paint

_ROOMY = 60


@dataclass(frozen=True, eq=False)
class Fitted:
    """Observations and predictions in the same units. `after` is None until the update."""

    observed: Floats
    before: Floats | None
    after: Floats | None
    unit: str
    names: tuple[str, str]
    """Of `before` and `after`."""
    leaf: Ints | None = None
    leaf_count: int = 1
    row_groups: RowGroups | None = None
    selected: int | None = None
    lit_leaves: range = range(0)
    hold: Hashable = None
    weighting: Weighting | None = None

    @property
    def latest(self) -> Floats:
        latest = self.before if self.after is None else self.after
        assert latest is not None
        return latest

    @property
    def latest_symbol(self) -> str:
        return self.names[self.after is not None].removesuffix(" before").removesuffix(" after")

    @property
    def dot_size(self) -> float:
        return float(np.interp(len(self.observed), (30, 150, 600, MOST_MARKS), (9.5, 6.5, 5, 3.5)))

    def placed(self, x: Floats, y: Floats, sideways: bool = False) -> Points:
        """The rows at these places, with none hidden behind another."""
        return Points(x, y, fan_out(x, y, self.dot_size, sideways) if len(x) <= MOST_MARKS else None)

    def discs(
        self, rows: Points, chosen: Bools, ink: Paint, size: float, alpha: float = 1.0
    ) -> Iterator[Mark]:
        """Of this size, or else sized by weight, with the largest underneath."""
        if self.weighting is None:
            yield rows[chosen].dots(ink, size, alpha=alpha)
            return
        sizes, wrong = self.weighting.sizes(size), self.weighting.wrong
        for each in np.unique(sizes[chosen])[::-1].tolist():
            alike = chosen & (sizes == each)
            yield rows[alike].dots(ink, each, alpha=alpha)
            if wrong is not None and (alike & wrong).any():
                yield rows[alike & wrong].dots(Ink.ERROR, each + 5, Shape.HALO)

    def selected_size(self, usual: float) -> float:
        """That of a halo which is `usual` round a plain dot."""
        if self.weighting is None or self.selected is None:
            return usual
        return usual + float(self.weighting.sizes(self.dot_size)[self.selected]) - self.dot_size + 4

    def points(self, rows: Points) -> Iterator[Mark]:
        """A point for each row, in its leaf's colour once there is a tree. The selection stands out."""
        if len(rows.x) > MOST_MARKS:
            inks: list[Paint] = [Ink.MUTED]
            if self.leaf is not None:
                inks = [leaf if self._lit(leaf) else Ink.BORDER for leaf in range(self.leaf_count)]
            yield Cloud(rows.x, rows.y, inks, self.leaf)
        else:
            yield from self._dots(rows)
        if self.selected is not None:
            yield rows[[self.selected]].dots(
                Ink.ACCENT, self.selected_size(max(self.dot_size + 7, 13)), Shape.HALO
            )

    def point_keys(self, text: str) -> list[Key]:
        keys = [dot_key(text, Ink.TEXT if len(self.observed) <= MOST_MARKS else Ink.MUTED)]
        if self.leaf is not None:
            keys = [Key(f"{text}, by leaf", [Dots(0.1 + 0.4 * leaf, 0.5, leaf, 7) for leaf in range(3)])]
        if self.row_groups and len(self.observed) <= MOST_MARKS:
            keys += [dot_key(text, ink, Shape.DIAMOND) for _, text, ink in self.row_groups.exceptions()]
        return [*keys, *(self.weighting.keys() if self.weighting else ())]

    def _lit(self, leaf: int) -> bool:
        return not self.lit_leaves or leaf in self.lit_leaves

    def _dots(self, rows: Points) -> Iterator[Mark]:
        size, groups = self.dot_size, self.row_groups
        fitted = groups.fitted if groups else np.ones(len(rows.x), bool)
        for chosen, _, ink in groups.exceptions() if groups else []:
            yield rows[chosen].dots(ink, size + 1, Shape.DIAMOND)
        if self.leaf is None:
            yield from self.discs(rows, fitted, Ink.TEXT, size, 1 if len(fitted) <= _ROOMY else 0.7)
            return
        lit = np.array([self._lit(leaf) for leaf in range(self.leaf_count)])[self.leaf]
        yield from self.discs(rows, fitted & ~lit, Ink.FAINT, size, 0.5)
        for chosen, paint in by_leaf_colour(self.leaf):
            yield from self.discs(rows, chosen & fitted & lit, paint, size)


@dataclass(frozen=True, eq=False)
class Staircase:
    """A model of one feature: its prediction between each pair of edges."""

    edges: Floats
    before: Floats | None
    after: Floats | None

    def marks(self) -> Iterator[Mark]:
        for levels, ink, width in ((self.before, Ink.MUTED, 1.3), (self.after, Ink.AFTER, 2.2)):
            if levels is not None:
                yield Polyline(np.repeat(self.edges, 2)[1:-1], np.repeat(levels, 2), ink, width)


def feature_picture(fit: Fitted, scale: FeatureScale, staircase: Staircase | None, handles: Ints) -> Picture:
    """The observations at `handles` can be dragged."""
    x, count = scale.places, len(fit.observed)
    if count > MOST_MARKS and fit.after is not None and not (staircase or fit.lit_leaves):
        # One cloud over another is readable only in two colours.
        fit = replace(fit, leaf=None)
    marks, rows = scale.gap_marks(), fit.placed(x, fit.observed, sideways=True)
    legend = fit.point_keys("observed")
    shown = [fit.observed, fit.latest]
    if fit.selected is not None:
        marks.append(Box((x[fit.selected], x[fit.selected]), alpha=0.13, least=18))
    if count <= _ROOMY:
        start = fit.latest if fit.before is None else fit.before
        marks.append(Segments(x, start, x, fit.observed, Ink.FAINT))
        shown.append(start)
    if staircase:
        marks += [*fit.points(rows), *staircase.marks()]
        for levels, name, ink in zip((fit.before, fit.after), fit.names, (Ink.MUTED, Ink.AFTER), strict=True):
            legend += [] if levels is None else [line_key(name, ink)]
    else:
        under, over, keys = _predictions(fit, x)
        marks += [*under, *fit.points(rows), *over]
        legend += keys
    grips = list(zip(x[handles].tolist(), fit.observed[handles].tolist(), strict=True))
    y_axis = Axis(fit.unit, span_of(*shown, margin=0.08))
    return Picture(
        scale.axis,
        y_axis,
        marks,
        legend,
        hold=fit.hold,
        handles=grips,
        handle_offsets=rows[handles].offsets,
        rows=rows,
    )


def diagonal_picture(fit: Fitted) -> Picture:
    span = span_of(fit.observed, fit.latest)
    marks: list[Mark] = [Segments(span[0], span[0], span[1], span[1], Ink.FAINT, dashed=True)]
    legend = [*fit.point_keys("a row"), line_key("a perfect fit", Ink.FAINT, dashed=True)]
    if fit.before is not None and fit.after is not None and len(fit.observed) <= _ROOMY:
        marks.append(Segments(fit.observed, fit.before, fit.observed, fit.after, Ink.AFTER, 1.6))
        legend.append(line_key("this stage's move", Ink.AFTER))
    rows = fit.placed(fit.observed, fit.latest)
    marks += fit.points(rows)
    return Picture(
        Axis(f"observed {fit.unit}", span),
        Axis(f"fitted, {fit.latest_symbol}", span),
        marks,
        legend,
        hold=fit.hold,
        rows=rows,
    )


def _predictions(fit: Fitted, x: Floats) -> tuple[list[Mark], list[Mark], list[Key]]:
    """What goes under the observations and what over them. A crowd has room for the latest alone."""
    count, size = len(x), fit.dot_size
    under: list[Mark] = []
    over: list[Mark] = []
    keys = []
    if count > MOST_MARKS:
        ink = Ink.TEXT if fit.after is None else Ink.AFTER
        return [], [Cloud(x, fit.latest, [ink])], [dot_key(fit.names[fit.after is not None], ink)]
    if fit.before is not None and (count <= _ROOMY or fit.after is None):
        under.append(Dots(x, fit.before, Ink.MUTED, size - 1, Shape.RING))
        keys.append(dot_key(fit.names[0], Ink.MUTED, Shape.RING))
    if fit.after is not None:
        (under if count <= _ROOMY else over).append(
            Dots(x, fit.after, Ink.AFTER, size * (1.7 if count <= _ROOMY else 1.15), Shape.DASH)
        )
        keys.append(dot_key(fit.names[1], Ink.AFTER, Shape.DASH))
    return under, over, keys
