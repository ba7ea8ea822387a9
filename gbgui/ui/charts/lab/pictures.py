"""The lab's three pictures of one line search."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from gbgui.core.losses.solvers import Outcome
from gbgui.lessons.lab import LabCase
from gbgui.lessons.line_search import LineSearch, search_line
from gbgui.lessons.mistakes import Mistake, common_mistakes
from gbgui.text.digits import equation
from gbgui.ui.charts.lab.geometry import geometry_picture
from gbgui.ui.charts.lab.vectors import vectors_picture
from gbgui.ui.charts.search_curves import Curve, Stop, frame_steps, line_search_picture
from gbgui.ui.plot.marks import ANY_SIDE, BELOW, Dots, Label, Mark, Shape, Span
from gbgui.ui.plot.picture import Picture
from gbgui.ui.widgets.theme import Ink


@dataclass(frozen=True)
class LabPictures:
    """On the curve and in the plane, a trial γ is the first handle and νγ* the next."""

    case: LabCase

    @cached_property
    def search(self) -> LineSearch:
        return search_line(self.case.r, self.case.h, self.case.nu)

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        return common_mistakes(self.case.r, self.case.h, self.case.nu, self.case.leaves)

    @property
    def opening_trial(self) -> float:
        """Somewhat past γ*, where the curve has room for it."""
        gamma = self.search.gamma
        return float(f"{float(gamma) * (1.5 if gamma > 0 else -0.5):.2g}") if gamma else 1.0

    def vectors(self, trial: Stop | None = None) -> Picture:
        reach = trial.gamma if trial and trial.ink is Ink.ERROR else self.opening_trial
        return vectors_picture(self.case, self.search, trial, reach)

    def curve(self, trial: Stop | None = None) -> Picture:
        search = self.search
        curve = Curve.parabola(float(search.loss_before), float(search.A), float(search.B))
        stops = []
        if search.gamma is not None:
            best = float(search.gamma)
            stops.append(
                Stop("γ*", best, Ink.ACCENT) if search.moves else Stop("A/B", best, Ink.ACCENT, Shape.RING)
            )
        if search.moves and self.case.nu != 1:
            stops.append(Stop("νγ*", float(search.step), Ink.AFTER))
        stops += [trial] if trial else []
        span = frame_steps([stop.gamma for stop in stops])
        picture = line_search_picture(curve, stops, self._verdict(trial), span=span)
        # A very shallow dip is drawn as a change from L(0).
        base = curve.at_zero if picture.y.label == "L(γ)" else 0.0
        draggable = [*([trial.gamma] if trial else []), *([float(search.step)] if search.moves else [])]
        return replace(
            picture,
            marks=[*picture.marks, *self._mistake_marks(curve, base, [stop.gamma for stop in stops], span)],
            handles=[(gamma, base + curve.rise(gamma)) for gamma in draggable],
        )

    def geometry(self, trial: Stop | None = None) -> Picture:
        return geometry_picture(self.search, trial)

    def _mistake_marks(self, curve: Curve, base: float, taken: list[float], span: Span) -> Iterator[Mark]:
        """Mistakes that land together share a ring, and those beyond the frame are named at its edge."""
        groups: dict[tuple[float, float], list[Mistake]] = {}
        for mistake in self.mistakes:
            if mistake.gamma is None or mistake.loss is None:
                continue
            if mistake.step is None:
                at = float(mistake.gamma), base + float(mistake.loss - self.search.loss_before)
            else:
                at = float(mistake.step), base + curve.rise(float(mistake.step))
            if not span[0] <= at[0] <= span[1]:
                at = math.copysign(math.inf, at[0] - span[0]), -math.inf
            groups.setdefault(at, []).append(mistake)
        for (step, loss), here in groups.items():
            letters = ", ".join(mistake.letter for mistake in here)
            ink = Ink.ERROR if here[0].cost else Ink.MUTED
            if math.isinf(step):
                yield Label(step, loss, f"← {letters}" if step < 0 else f"{letters} →", ink, gap=2)
                continue
            shared = any(math.isclose(step, other) for other in (0.0, *taken))
            yield Dots(step, loss, ink, 18, Shape.HALO) if shared else Dots(step, loss, ink, 8, Shape.RING)
            yield Label(step, loss, letters, ink, (BELOW, *ANY_SIDE), gap=10 if shared else 4)

    def _verdict(self, trial: Stop | None) -> str:
        search = self.search
        if search.outcome is Outcome.ZERO_DIRECTION:
            return "h = 0, so no γ changes anything: L(γ) is flat and γ* is undefined."
        if not search.moves:
            return f"{equation('A', float(search.A))}, so every positive step raises the loss. h is rejected."
        if trial is None:
            return ""
        slope = float(search.B * Fraction(trial.gamma) - search.A)
        if trial.gamma == float(search.best_step):
            return "The slope here is 0. You have found γ*."
        way = "overshoots" if slope > 0 else "goes the wrong way" if trial.gamma < 0 else "falls short"
        return f"{equation('γ', trial.gamma)} {way}: {equation('slope', slope)}."
