"""Actual against expected by a feature, with the same bands for every set of rows."""

from dataclasses import replace

import numpy as np

from gbgui.document.fitting import Prepared
from gbgui.text.bidi import isolated
from gbgui.ui.charts.fit.bands import Bands, bands_picture
from gbgui.ui.charts.fit.scatter import Fitted
from gbgui.ui.charts.judging.row_sets import Sets, on_one_scale
from gbgui.ui.plot.picture import Picture


def weight_name(prepared: Prepared) -> str:
    return "exposure" if prepared.exposure else "weight" if prepared.weight else "rows"


def rate_name(prepared: Prepared) -> str:
    return " ÷ ".join(isolated(column.name) for column in (prepared.target, prepared.exposure) if column)


def feature_bands_pictures(sets: Sets, prepared: Prepared, bands: Bands) -> list[Picture]:
    """`bands` are those of every row of the problem."""
    pictures = []
    for name, rows in sets.items():
        band = bands.band[rows.rows.index]
        totals = np.bincount(band, rows.weights, len(bands.names)).astype(float)
        own = replace(bands, band=band, weights=rows.weights, totals=totals)
        fit = Fitted(rows.observed, None, rows.predicted[0], rate_name(prepared), ("", ""))
        picture = bands_picture(fit, own, weight_name(prepared), "these rows")
        ratio = picture.caption.removeprefix("Over these rows, ")
        pictures.append(replace(picture, caption=f"{name.capitalize()}: {ratio}".removesuffix(": ")))
    return on_one_scale(pictures)
