"""The card that takes a row to its prediction: stage by stage, or feature by feature."""

from gbgui.lessons.model.trace import Trace
from gbgui.text.bidi import isolated
from gbgui.text.digits import equation, show_number
from gbgui.ui.charts.explaining.by_feature import RowShares, by_feature_picture, measure_row
from gbgui.ui.pages.model.background import Background
from gbgui.ui.pages.model.waterfall import waterfall_picture
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.tasks import Tasks
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Tabs
from gbgui.ui.widgets.theme import scaled

_BY_STAGE = (
    "From F₀ to the prediction",
    "Each bar is what one stage adds to this row's score. Hollow bars fall.",
)
_BY_FEATURE = (
    "Why this prediction",
    "Each bar is a feature's Shapley value: what knowing it adds to this row's score, averaged over every "
    "order in which the features could be learned. The base is the mean score, with no feature known. "
    "Hollow bars fall.",
)
# In pixels: a line with its bar, a letter, and the axis with a caption.
_LINE, _LETTER, _BELOW = 27, 7, 56


class WaterfallCard(Card):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(_BY_STAGE[0])
        self._trace: Trace | None = None
        self._note = ""
        self.by_stage, self.by_feature = (
            Plot("The row's score, stage by stage"),
            Plot("The row's Shapley values"),
        )
        self.way = Tabs(["by stage", "by feature"])
        self._shares = Background[tuple[Trace, RowShares]](tasks, "Explaining the row", self, self._draw)
        self.title.short = "Waterfall"
        self.add_bodies(self.by_stage, self.by_feature)
        self.add_controls(self.way)
        self.way.switched.connect(self._show)
        self.by_feature.resized.connect(self._draw)
        self.define(_BY_STAGE[1])

    def show_trace(self, trace: Trace, note: str) -> None:
        self._trace, self._note = trace, note
        self._show()

    def light(self, stage: int) -> None:
        if self._trace:
            self.by_stage.show_picture(waterfall_picture(self._trace, stage))

    def let_go(self) -> None:
        self._trace = self.by_feature.picture = None
        self._shares.clear()

    def _show(self) -> None:
        if (trace := self._trace) is None:
            return
        # A lone feature takes all the credit.
        several = len(trace.values) > 1
        by_feature = several and self.way.index == 1
        self.way.setVisible(several)
        title, meaning = _BY_FEATURE if by_feature else _BY_STAGE
        self.title.setText(title)
        self.define(meaning)
        if by_feature:
            model, columns = trace.run.ensemble(trace.stages), trace.prepared.columns
            self._shares.start(
                lambda _: (trace, measure_row(model, trace.run.loss, columns, trace.values, trace.output))
            )
        else:
            self._shares.clear()
            self.hint.set_text(self._note)
            self.show_body(self.by_stage)

    def _draw(self) -> None:
        if self._shares.found:
            trace, shares = self._shares.found
            self.hint.set_text(self._note)
            self.show_body(self.by_feature)
            lines = (self.by_feature.height() - scaled(_BELOW)) // scaled(_LINE)
            letters = (self.by_feature.width() - scaled(40)) // scaled(_LETTER)
            self.by_feature.show_picture(by_feature_picture(shares, lines, letters, _caption(trace)))


def _caption(trace: Trace) -> str:
    """The last step to the prediction, where F alone does not give it."""
    if classes := trace.prepared.classes:
        return f"For {isolated(classes[trace.output])}, which then has {equation('p', trace.unlinked)}."
    if trace.prepared.exposure and trace.exposure >= 0:
        return f"× exposure {show_number(trace.exposure)} gives {show_number(trace.prediction)} expected."
    return ""
