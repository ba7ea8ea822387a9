"""The cards for counts and amounts, which have a log link."""

import numpy as np

from gbgui.core.losses import Loss
from gbgui.document.table import Column
from gbgui.text.bidi import isolated
from gbgui.ui.charts.feature_scale import FeatureScale
from gbgui.ui.charts.fit.bands import Bands
from gbgui.ui.charts.judging.curves import BANDS, lorenz_picture, prediction_bands_picture
from gbgui.ui.charts.judging.rates import feature_bands_pictures, rate_name, weight_name
from gbgui.ui.frame import Fit
from gbgui.ui.pages.validate.part import Choices, Judged
from gbgui.ui.pages.validate.plot_parts import PairPart, PlotPart
from gbgui.ui.plot.picture import Picture
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice


class LorenzPart(PlotPart):
    def __init__(self, state: State) -> None:
        definition = (
            "The rows from the lowest predicted rate up: their share of the actual total, against their "
            "share of the exposure. The further it sags, the better the model tells low risks from high ones."
        )
        super().__init__(state, "Lorenz curve", definition)

    def suits(self, loss: Loss) -> bool:
        return loss.link.takes_exposure

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        prepared = judged.prepared
        return [lorenz_picture(judged.sets, weight_name(prepared), isolated(prepared.target.name))]


class PredictionBandsPart(PlotPart):
    def __init__(self, state: State) -> None:
        definition = (
            f"Actual against expected, in {BANDS} bands of the predicted rate with about the same exposure "
            "in each. A line flatter than the diagonal means that the model's rates are too far apart."
        )
        super().__init__(state, "By band of prediction", definition)

    def suits(self, loss: Loss) -> bool:
        return loss.link.takes_exposure

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        return [prediction_bands_picture(judged.sets, rate_name(judged.prepared))]


class FeatureBandsPart(PairPart):
    """Until the user picks a feature, it shows that of the first split."""

    reads = ("feature",)

    def __init__(self, state: State) -> None:
        definition = (
            "The actual and the expected rate in each level or band of a feature, weighted by exposure."
        )
        super().__init__(state, "Actual against expected", definition)
        self.feature = Choice("Feature", "quiet")
        self._bands: tuple[Fit, Column, Bands] | None = None
        self.add_controls(self.feature)
        self.feature.chosen.connect(self._choose)

    def suits(self, loss: Loss) -> bool:
        return loss.link.takes_exposure

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        fit, column, kept = judged.fit, _column(judged, choices), self._bands
        if column is None:
            return []
        if kept is None or kept[0] is not fit or kept[1] is not column:
            rows = fit.run.problem.rows
            kept = self._bands = fit, column, Bands.of(FeatureScale(column, rows), np.ones(len(rows)))
        return feature_bands_pictures(judged.sets, judged.prepared, kept[2])

    def follow(self, judged: Judged, choices: Choices) -> None:
        column = _column(judged, choices)
        self.feature.offer([(each.name, each.id) for each in judged.prepared.columns], column and column.id)
        self.feature.setVisible(column is not None)
        self.hint.set_text("by" if column else "There are no features.")

    def stand_in(self, text: str) -> None:
        self._bands = None
        super().stand_in(text)

    def _choose(self, column_id: int) -> None:
        self.chose.emit("feature", column_id)


def _column(judged: Judged, choices: Choices) -> Column | None:
    columns = judged.prepared.columns
    picked = (column for column in columns if column.id == choices.feature)
    leading = columns[judged.fit.run.ensemble(1).influence(len(columns)).argmax()] if columns else None
    return next(picked, leading)
