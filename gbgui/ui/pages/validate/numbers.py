"""The cards for a target that is a number."""

from gbgui.core.losses import Loss
from gbgui.text.bidi import isolated
from gbgui.ui.charts.judging.scatter import fitted_pictures, residual_pictures
from gbgui.ui.pages.validate.part import Choices, Judged
from gbgui.ui.pages.validate.plot_parts import PairPart
from gbgui.ui.plot.picture import Picture
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State


class _ScatterPart(PairPart):
    reads = ("selected",)

    def suits(self, loss: Loss) -> bool:
        return loss.link.is_identity

    def click(self, judged: Judged, name: str, plot: Plot, x: float, y: float) -> None:
        place = plot.nearest(plot.picture.rows, x, y) if plot.picture and plot.picture.rows else None
        self.state.select(None if place is None else judged.row_of(name, place))


class FittedPart(_ScatterPart):
    def __init__(self, state: State) -> None:
        super().__init__(
            state, "Fitted against observed", "A perfect model puts every row on the dashed line."
        )

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        return fitted_pictures(judged.sets, isolated(judged.prepared.target.name), choices.selected)


class ResidualsPart(_ScatterPart):
    def __init__(self, state: State) -> None:
        definition = "A slope or a bend is a pattern that the model has missed. A fan is uneven noise."
        super().__init__(state, "Residuals against fitted", definition)

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        return residual_pictures(judged.sets, choices.selected)
