"""The ROC curve, the Lorenz curve and calibration."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from gbgui.core.arrays import Floats, Ints
from gbgui.core.judging.metrics import GINI, class_auc
from gbgui.core.judging.ranking import Ranking
from gbgui.core.judging.row_sets import TRAINING
from gbgui.document.results import Entries
from gbgui.text.digits import equation
from gbgui.ui.charts.judging.row_sets import Sets, ink_of, shape_of
from gbgui.ui.plot.marks import BELOW_RIGHT, RIGHT, Dots, Label, Mark, Polyline, Span
from gbgui.ui.plot.picture import Axis, Key, Picture, dot_key, line_key, span_of
from gbgui.ui.widgets.theme import Ink

BANDS = 10
_MOST_CORNERS = 600
_SHARES = (-0.03, 1.03)


def roc_picture(sets: Sets, output: int, threshold: float | None) -> Picture:
    """The threshold is a handle on the first set's curve."""
    curves = {name: rows.ranking(output).roc() for name, rows in sets.items()}
    areas = {name: class_auc(rows.ranking(output)) for name, rows in sets.items()}
    marks, legend = _curves(curves, "AUC", areas)
    handles = []
    first = next(iter(sets))
    if threshold is not None and np.isfinite(areas[first]):
        x, y = (float(each[sets[first].ranking().place_of(threshold)]) for each in curves[first])
        text = equation("threshold", threshold)
        marks += [
            Dots(x, y, Ink.ACCENT, 13),
            Label(x, y, text, Ink.ACCENT, (BELOW_RIGHT, RIGHT, (-1, 1)), True),
        ]
        handles = [(x, y)]
    across, up = "false positive rate", "true positive rate"

    def numbers() -> list[Entries]:
        above = {name: np.append(np.nan, rows.ranking(output).prediction) for name, rows in sets.items()}
        return _numbers(("p above", across, up), {name: (above[name], *curves[name]) for name in sets})

    return Picture(_share_axis(across), _share_axis(up), marks, legend, handles=handles, numbers=numbers)


def threshold_near(ranking: Ranking, x: float, y: float) -> float:
    """A short number that puts the ROC curve's handle nearest to a point."""
    false, true = ranking.roc()
    at = int(np.argmin((false - x) ** 2 + (true - y) ** 2))
    low = ranking.prediction[at - 1] if at else 0.0
    high = ranking.prediction[at] if at < len(ranking.prediction) else 1.0
    return float(f"{(low + high) / 2:.3g}")


def lorenz_picture(sets: Sets, weight: str, target: str) -> Picture:
    curves = {name: rows.ranking().lorenz() for name, rows in sets.items()}
    marks, legend = _curves(curves, "Gini", {name: GINI.of(rows) for name, rows in sets.items()})
    across, up = f"share of {weight}, by prediction", f"share of {target}"
    numbers = partial(_numbers, (across, up), curves)
    return Picture(_share_axis(across), _share_axis(up), marks, legend, numbers=numbers)


def calibration_picture(sets: Sets, output: int) -> Picture:
    """In bands of equal width. Equal numbers of rows would crowd a rare class's bands together near 0."""
    rankings = {name: rows.ranking(output) for name, rows in sets.items()}
    top = max(ranking.prediction[-1] for ranking in rankings.values()) or 1.0
    bands = {
        name: np.minimum(each.prediction / top * BANDS, BANDS - 1).astype(np.intp)
        for name, each in rankings.items()
    }
    return _banded(rankings, bands, "predicted probability", "observed share")


def prediction_bands_picture(sets: Sets, unit: str) -> Picture:
    rankings = {name: rows.ranking() for name, rows in sets.items()}
    bands = {name: ranking.equal_bands(BANDS) for name, ranking in rankings.items()}
    return _banded(rankings, bands, f"expected {unit}", "actual")


def _banded(rankings: dict[str, Ranking], bands: dict[str, Ints], across: str, up: str) -> Picture:
    means = {name: ranking.band_means(bands[name]) for name, ranking in rankings.items()}
    span = span_of(*(each for expected, actual, _ in means.values() for each in (expected, actual)))
    marks, legend = [_diagonal(span)], list[Key]()
    for name, (expected, actual, weight) in reversed(means.items()):
        ink, shape = ink_of(name), shape_of(name)
        marks.append(Polyline(expected, actual, ink, 1.2, dashed=name != TRAINING, alpha=0.6))
        sizes = (4.5 + 4.5 * np.sqrt(weight / weight.max())) * (0.9 if name == TRAINING else 1.3)
        marks += [
            Dots(x, y, ink, round(size), shape) for x, y, size in zip(expected, actual, sizes, strict=True)
        ]
        legend.insert(0, dot_key(name, ink, shape))
    return Picture(
        Axis(across, span, first=0),
        Axis(up, span, first=0),
        marks,
        legend,
        numbers=partial(_numbers, (across, up, "weight"), means),
    )


def _numbers(titles: Sequence[str], columns: Mapping[str, Sequence[Floats]]) -> list[Entries]:
    """One set of rows after another."""
    names = Entries.of_texts("rows", list(columns))
    names = names._replace(values=np.repeat(names.values, [len(each[0]) for each in columns.values()]))
    joined = map(np.concatenate, zip(*columns.values(), strict=True))
    return [names, *(Entries(*each) for each in zip(titles, joined, strict=True))]


def _curves(
    curves: dict[str, tuple[Floats, Floats]], metric: str, values: dict[str, float]
) -> tuple[list[Mark], list[Key]]:
    marks, legend = [_diagonal((0, 1))], list[Key]()
    for name, (x, y) in reversed(curves.items()):
        if len(x) > _MOST_CORNERS:
            along = np.abs(x + y - x[0] - y[0])
            kept = np.searchsorted(along, np.linspace(0, along[-1], _MOST_CORNERS)).clip(1, len(x) - 1)
            kept = np.union1d(kept - 1, kept)
            x, y = x[kept], y[kept]
        is_unseen = name != TRAINING
        marks.append(Polyline(x, y, ink_of(name), 2 if is_unseen else 1.4, dashed=is_unseen))
        legend.insert(0, line_key(name, ink_of(name), dashed=is_unseen))
    for name, value in values.items():
        if not np.isfinite(value):
            marks.append(Label(0.5, 0.5, f"{name}: {metric} is undefined", ink_of(name)))
    return marks, legend


def _diagonal(span: Span) -> Mark:
    return Polyline(span, span, Ink.FAINT, 1, dashed=True)


def _share_axis(label: str) -> Axis:
    return Axis(label, _SHARES, first=0, last=1)
