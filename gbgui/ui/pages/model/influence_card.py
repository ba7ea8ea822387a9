"""The card on which features matter: their shares of the gain, a beeswarm, and the strongest pairs."""

from functools import partial

from PySide6.QtCore import Signal

from gbgui.core.arrays import Floats
from gbgui.core.model.pairs import MOST_FEATURES, Pair
from gbgui.text.bidi import isolated
from gbgui.text.digits import show_number
from gbgui.ui.charts.explaining.beeswarm import Swarm, beeswarm_picture, measure_swarm
from gbgui.ui.charts.explaining.sample import MOST_ROWS, measure_pairs
from gbgui.ui.frame import Frame
from gbgui.ui.pages.model.background import Background
from gbgui.ui.pages.model.bar_list import Bar, BarList
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.tasks import Tasks
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Tabs
from gbgui.ui.widgets.theme import scaled

_GAIN, _ROWS, _PAIRS = range(3)
_TITLES = (
    ("Relative influence", "Influence", "Each feature's share of the gains of all the splits."),
    (
        "Shapley values",
        "Beeswarm",
        f"A dot for each of up to {MOST_ROWS:,} training rows: what that feature adds to the row's score. "
        "The features that add or take most, on average, are on top. Click a dot to follow its row.",
    ),
    (
        "Strongest pairs",
        "Pairs",
        "How far two features act together: the standard deviation, in the units of F, of their joint "
        "partial dependence less each one's own. It is 0 where their effects only add up. It is measured "
        f"on up to {MOST_ROWS:,} training rows, for the {MOST_FEATURES} most influential features. "
        "Click a pair to see it.",
    ),
)
# In pixels: a feature's line, and the legend, axis and caption.
_LINE, _AROUND = 21, 80


class InfluenceCard(Card):
    """Its signals carry columns' ids, and a row of the table."""

    feature_picked = Signal(int)
    pair_picked = Signal(int, int)
    row_picked = Signal(int)

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(_TITLES[_GAIN][0])
        self._frame: Frame | None = None
        self._selected: int | None = None
        self.shares = BarList("Relative influence of each feature")
        self.pairs = BarList("The pairs of features that interact most")
        self.swarm, self.way = Plot("Each row's Shapley values"), Tabs(["gain", "rows", "pairs"])
        self._swarm = Background[Swarm](tasks, "Explaining the rows", self, self._draw_swarm)
        self._pairs = Background[list[Bar]](tasks, "Finding pairs", self, self._draw_pairs)
        self.add_bodies(self.shares, self.swarm, self.pairs)
        self.add_controls(self.way)
        self.way.switched.connect(self._show)
        self.shares.picked.connect(lambda ids: self.feature_picked.emit(*ids))
        self.pairs.picked.connect(lambda ids: self.pair_picked.emit(*ids))
        self.swarm.resized.connect(self._draw_swarm)
        self.swarm.clicked.connect(self._click)
        self._name(_GAIN)

    def show_frame(self, frame: Frame, shares: Floats) -> None:
        self._frame = frame
        self.shares.show_bars(
            Bar(
                (column.id,),
                column.name,
                share,
                _percent(share),
                f"{share:.3%} of the gain of all the splits",
            )
            for column, share in zip(frame.prepared.columns, shares.tolist(), strict=True)
        )
        self._show()

    def stand_in(self, text: str) -> None:
        self._frame = self.swarm.picture = None
        self._swarm.clear()
        self._pairs.clear()
        self.way.hide()
        self.show_message(text)

    def light(self, feature: int, second: int | None) -> None:
        self.shares.light({feature})
        self.pairs.light({feature, second})

    def select(self, row: int | None) -> None:
        if row != self._selected:
            self._selected = row
            self._draw_swarm()

    def _name(self, way: int) -> None:
        title, self.title.short, meaning = _TITLES[way]
        self.title.setText(title)
        self.define(meaning)

    def _show(self) -> None:
        if (frame := self._frame) is None:
            return
        columns, stages, output = frame.prepared.columns, frame.finished_stages, frame.vectors.output
        way = self.way.index if len(columns) > 1 else _GAIN
        self.way.setVisible(len(columns) > 1)
        self._name(way)
        if way != _ROWS:
            self._swarm.clear()
        if way != _PAIRS:
            self._pairs.clear()
        if way == _ROWS:
            self._swarm.start(partial(measure_swarm, frame.run, columns, frame.class_name, stages, output))
        elif way == _PAIRS:
            self._pairs.start(
                lambda progress: [
                    _bar(pair, frame) for pair in measure_pairs(frame.run, stages, output, progress)
                ]
            )
        else:
            self.hint.set_text("all classes" if frame.prepared.classes else "")
            self.show_body(self.shares)

    def _draw_swarm(self) -> None:
        if self._swarm.found:
            self.show_body(self.swarm)
            lines = (self.swarm.height() - scaled(_AROUND)) // scaled(_LINE)
            self.swarm.show_picture(beeswarm_picture(self._swarm.found, lines, self._selected))

    def _draw_pairs(self) -> None:
        if self._pairs.found and self._frame:
            self.pairs.show_bars(self._pairs.found)
            self.hint.set_text(isolated(self._frame.class_name or ""))
            self.show_body(self.pairs)
        else:
            self.show_message("No two features act together: their effects only add up.")

    def _click(self, x: float, y: float) -> None:
        swarm, picture = self._swarm.found, self.swarm.picture
        if swarm and picture and picture.rows and (dot := self.swarm.nearest(picture.rows, x, y)) is not None:
            line, place = divmod(dot, len(swarm.sample.rows))
            self.row_picked.emit(int(swarm.sample.rows[place]))
            self.feature_picked.emit(swarm.columns[swarm.order[len(picture.y.names or ()) - 1 - line]].id)


def _percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def _bar(pair: Pair, frame: Frame) -> Bar:
    first, second = (frame.prepared.columns[feature] for feature in pair[:2])
    meaning = f"{show_number(pair.strength)} of {frame.run.loss.score_name} that neither gives alone"
    name = f"{isolated(first.name)} × {isolated(second.name)}"
    return Bar((first.id, second.id), name, pair.strength, show_number(pair.strength, 3), meaning)
