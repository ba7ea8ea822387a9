"""The two cards on what the features do: which of them matter, and partial dependence."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gbgui.core.arrays import Floats
from gbgui.text.bidi import isolated
from gbgui.ui.charts.explaining.dependence import (
    MEAN,
    Dependence,
    Detail,
    along_first,
    dependence_picture,
    measure_dependence,
)
from gbgui.ui.charts.explaining.reading import unlinked_name
from gbgui.ui.frame import Frame
from gbgui.ui.pages.model.background import Background
from gbgui.ui.pages.model.influence_card import InfluenceCard
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.tasks import Task, Tasks
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Choice, Tabs, row

_INFLUENCE = "influence"
_SINGLE_ROWS, _WHOLE_RANGE = Detail(single_rows=True), Detail(whole_range=True)


class Effects(QObject):
    """Until the user picks a feature, the dependence follows the most influential.

    Choices are kept as columns' ids, which outlast a refit. A detail is a `Detail`, or the id to split by.
    """

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._frame: Frame | None = None
        self._picked: int | None = None
        self._detail: Detail | int = MEAN
        self.influence_card, self.dependence_card = InfluenceCard(tasks), Card("Partial dependence")
        self._dependence = Background[Dependence](
            tasks, "Partial dependence", self.dependence_card, self._draw
        )
        self.plot, self.scale = Plot("Partial dependence"), Tabs(["F", "prediction"])
        self.feature, self.detail = (
            Choice("Feature", "quiet", widest=150),
            Choice("Detail", "quiet", widest=170),
        )
        self._choices = QWidget()
        self._choices.setLayout(row(self.feature, self.detail, None, spacing=0, margins=(3, 0, 3, 0)))
        self.dependence_card.define(
            "The mean of F over the training rows when one feature is set to each value in every row. "
            "The level dashed line is F₀, and the ticks show where the rows lie. "
            "A probability, rate or mean is that of the mean F, and not a mean of predictions. "
            "Split by a second feature, that one too is set in every row, to a few of its usual values."
        )
        self.dependence_card.add_bodies(self.plot)
        self.dependence_card.add_controls(self.scale)
        self.dependence_card.add_second_row(self._choices)
        self.influence_card.feature_picked.connect(self._pick)
        self.influence_card.pair_picked.connect(self._pick_pair)
        self.feature.chosen.connect(self._pick)
        self.detail.chosen.connect(self._pick_detail)
        self.scale.switched.connect(self._draw)

    @property
    def dependence(self) -> Dependence | None:
        return self._dependence.found

    def show_frame(self, frame: Frame) -> None:
        old, self._frame = self._frame, frame
        if old and (old.fit, old.finished_stages, old.vectors.output) == (
            frame.fit,
            frame.finished_stages,
            frame.vectors.output,
        ):
            return
        self._dependence.stop()
        self._tasks.start("", partial(_influence, frame), self._take_influence, key=_INFLUENCE)

    def show_message(self, text: str) -> None:
        self._frame = None
        self._tasks.drop(_INFLUENCE)
        self._stand_in(text)

    def forget(self) -> None:
        self._picked, self._detail = None, MEAN

    def _stand_in(self, text: str) -> None:
        self._dependence.clear()
        self.plot.picture = None
        self._choices.hide()
        self.scale.hide()
        self.influence_card.stand_in(text)
        self.dependence_card.show_message(text)

    def _take_influence(self, shares: Floats) -> None:
        if self._frame is None or not shares.any():
            self._stand_in("No split has changed the model yet.")
            return
        columns, loss = self._frame.prepared.columns, self._frame.run.loss
        known = any(column.id == self._picked for column in columns)
        self.feature.offer(
            [(column.name, column.id) for column in columns],
            self._picked if known else columns[shares.argmax()].id,
        )
        self._choices.show()
        self.scale.setVisible(not loss.link.is_identity)
        self.scale.buttons[1].setText(unlinked_name(loss))
        self.influence_card.show_frame(self._frame, shares)
        self._measure()

    def _pick(self, column_id: int) -> None:
        if column_id == self._detail and self._picked is not None:  # The two features change places.
            self._detail = self._picked
        self._picked = column_id
        self.feature.setCurrentIndex(self._feature_index(column_id))
        self._measure()

    def _pick_detail(self, detail: Detail | int) -> None:
        self._picked, self._detail = self.feature.value, detail
        self._measure()

    def _pick_pair(self, *ids: int) -> None:
        pair = [column for column in self._frame.prepared.columns if column.id in ids] if self._frame else []
        if len(pair) == 2:
            along, second = along_first(*pair)
            self._detail = second.id
            self._pick(along.id)

    def _feature_index(self, column_id: int) -> int:
        columns = self._frame.prepared.columns if self._frame else ()
        return next((place for place, column in enumerate(columns) if column.id == column_id), -1)

    def _measure(self) -> None:
        frame, feature = self._frame, self._feature_index(self.feature.value)
        if frame is None or feature < 0:
            return
        prepared = frame.prepared
        if self.dependence and self.dependence.scale.column.id != self.feature.value:
            self._dependence.clear()
        self._offer_details(frame)
        chosen = self.detail.value
        detail = chosen if isinstance(chosen, Detail) else Detail(split_by=self._feature_index(chosen))
        self.influence_card.light(self.feature.value, None if isinstance(chosen, Detail) else chosen)
        self._dependence.start(
            partial(
                measure_dependence,
                frame.run,
                prepared.columns,
                prepared.classes,
                frame.finished_stages,
                feature,
                detail,
            )
        )

    def _offer_details(self, frame: Frame) -> None:
        has_tail = self._detail == _WHOLE_RANGE or bool(self.dependence and self.dependence.beyond)
        others = [column for column in frame.prepared.columns if column.id != self.feature.value]
        options: list[tuple[str, Detail | int]] = [("mean", MEAN)]
        options += [("over its whole range", _WHOLE_RANGE)] * has_tail
        options += [("with single rows", _SINGLE_ROWS)] * bool(others)
        options += [(f"by {isolated(column.name)}", column.id) for column in others]
        self.detail.offer(options, self._detail)
        self.detail.setVisible(len(options) > 1)

    def _draw(self) -> None:
        if self.dependence and (frame := self._frame) and len(self.dependence.f0) == len(frame.run.f0):
            unlinked = not self.dependence.loss.link.is_identity and self.scale.index == 1
            self._offer_details(frame)
            self.plot.show_picture(dependence_picture(self.dependence, unlinked, frame.vectors.output))
            self.dependence_card.show_body(self.plot)


def _influence(frame: Frame, task: Task) -> Floats:
    return frame.run.ensemble(frame.finished_stages).influence(len(frame.prepared.columns))
