"""A metric at every stage."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gbgui.core.arrays import Floats
from gbgui.core.judging.metrics import Metric
from gbgui.core.judging.row_sets import TRAINING, RowSets
from gbgui.core.judging.unseen_loss import least_stage
from gbgui.text.digits import show_number
from gbgui.ui.charts.judging.row_sets import ink_of
from gbgui.ui.plot.marks import ABOVE, ANY_SIDE, Dots, Label, Mark, Polyline, Shape
from gbgui.ui.plot.picture import Axis, Picture, line_key, span_of
from gbgui.ui.widgets.theme import Ink

# Stages are skipped once they would come to more scores than this, but this many are always measured.
_MOST_SCORES, _FEWEST_STAGES = 20_000_000, 20


@dataclass(frozen=True, eq=False)
class MetricCurves:
    metric: Metric
    stages: list[int]
    values: dict[str, Floats]

    @classmethod
    def of(
        cls, sets: RowSets, metric: Metric, last: int, progress: Callable[[float], None]
    ) -> "MetricCurves":
        scores = len(sets.run.problem.y) * sets.run.loss.outputs
        stride = max(-(-last // max(_MOST_SCORES // scores, _FEWEST_STAGES)), 1)
        stages = [*range(0, last, stride), last]
        values: dict[str, list[float]] = {}
        for done, at_stage in enumerate(sets.through(stages)):
            progress(done / len(stages))
            for name, rows in at_stage.items():
                values.setdefault(name, []).append(metric.of(rows))
        return cls(metric, stages, {name: np.array(each) for name, each in values.items()})

    def picture(self, stage: int) -> Picture:
        last, span = max(self.stages[-1], 1), span_of(*self.values.values(), margin=0.08)
        marks: list[Mark] = [Polyline([stage, stage], span, Ink.ACCENT, 1, dashed=True)]
        for name, values in reversed(self.values.items()):
            marks.append(Polyline(self.stages, values, ink_of(name), 2, dashed=name != TRAINING))
            if name != TRAINING and np.isfinite(values).any():
                best = least_stage(-values if self.metric.rises else values)
                x, y = self.stages[best], values[best]
                text = f"{'highest' if self.metric.rises else 'lowest'}: {show_number(y)} at stage {x:,}"
                marks.append(Dots(x, y, Ink.UNSEEN, 12, Shape.DIAMOND))
                marks.append(Label(x, y, text, Ink.UNSEEN, (ABOVE, *ANY_SIDE)))
        stride = self.stages[1] if len(self.stages) > 1 else 1
        return Picture(
            Axis("stage", (-0.02 * last, 1.02 * last), whole=True, first=0),
            Axis(self.metric.title, span),
            marks,
            [line_key(name, ink_of(name), dashed=name != TRAINING) for name in self.values],
            f"Measured every {stride:,} stages." if stride > 1 else "",
        )
