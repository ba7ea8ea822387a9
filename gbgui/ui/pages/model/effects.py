"""The two cards on what the features do: relative influence, and partial dependence."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from gbgui.core.arrays import Floats
from gbgui.text.bidi import isolated
from gbgui.ui.charts.feature_scale import Scales
from gbgui.ui.frame import Frame
from gbgui.ui.pages.model.dependence import Dependence, dependence_picture, measure_dependence, unlinked_name
from gbgui.ui.pages.model.influence import InfluenceList
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.tasks import Task, Tasks
from gbgui.ui.widgets.card import Card
from gbgui.ui.widgets.controls import Choice, Tabs

_INFLUENCE, _DEPENDENCE = "influence", "dependence"


class Effects(QObject):
    """Until the user picks a feature, the dependence follows the most influential."""

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self.dependence: Dependence | None = None
        self._tasks, self._scales = tasks, Scales()
        self._frame: Frame | None = None
        self._picked: int | None = None
        self.shares, self.plot = InfluenceList(), Plot("Partial dependence")
        self.feature, self.scale = Choice("Feature", "quiet", widest=130), Tabs(["F", "prediction"])
        self.influence_card, self.dependence_card = Card("Relative influence"), Card("Partial dependence")
        self.influence_card.define("Each feature's share of the squared error that all the splits removed.")
        self.dependence_card.define(
            "The mean of F over the training rows when one feature is set to each value in every row. "
            "The dashed line is F₀, and the ticks show where the rows lie. "
            "A probability, rate or mean is that of the mean F, and not a mean of predictions."
        )
        self.influence_card.add_bodies(self.shares)
        self.dependence_card.add_bodies(self.plot)
        self.dependence_card.add_controls(self.scale, self.feature)
        self.shares.picked.connect(self._pick)
        self.feature.chosen.connect(self._pick)
        self.scale.switched.connect(self._draw)

    def show_frame(self, frame: Frame) -> None:
        old, self._frame = self._frame, frame
        if old and old.fit is frame.fit and old.finished_stages == frame.finished_stages:
            if old.vectors.output != frame.vectors.output:
                self._draw()
            return
        self._tasks.drop(_DEPENDENCE)
        self._tasks.start("", partial(_influence, frame), self._take_influence, key=_INFLUENCE)

    def show_message(self, text: str) -> None:
        self._frame = self.dependence = None
        self._scales = Scales()
        for key in (_INFLUENCE, _DEPENDENCE):
            self._tasks.drop(key)
        self._stand_in(text)

    def forget(self) -> None:
        self._picked = None

    def _stand_in(self, text: str) -> None:
        self.feature.hide()
        self.scale.hide()
        self.dependence_card.hint.set_text("")
        for card in (self.influence_card, self.dependence_card):
            card.show_message(text)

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
        self.feature.show()
        self.scale.setVisible(not loss.link.is_identity)
        self.scale.buttons[1].setText(unlinked_name(loss))
        self.shares.show_shares(columns, shares, self.feature.value)
        self.influence_card.hint.set_text("all classes" if self._frame.prepared.classes else "")
        self.influence_card.show_body(self.shares)
        self._measure()

    def _pick(self, column_id: int) -> None:
        self._picked = column_id
        self.feature.setCurrentIndex(self._feature_index(column_id))
        self.shares.light(column_id)
        self._measure()

    def _feature_index(self, column_id: int) -> int:
        columns = self._frame.prepared.columns if self._frame else ()
        return next((place for place, column in enumerate(columns) if column.id == column_id), -1)

    def _measure(self) -> None:
        frame, feature = self._frame, self._feature_index(self.feature.value)
        if frame is None or feature < 0:
            return
        scale = self._scales.of(frame.prepared.columns[feature], frame.run.problem.rows)
        if self.dependence is None or self.dependence.scale.column.id != scale.column.id:
            self.dependence = None
            self.dependence_card.show_message("")
        self.dependence_card.hint.set_text("updating…")
        self._tasks.start(
            "Partial dependence",
            lambda task: measure_dependence(frame.run, frame.finished_stages, feature, scale, task.report),
            self._take_dependence,
            key=_DEPENDENCE,
            on_cancel=self._cancelled,
        )

    def _take_dependence(self, dependence: Dependence) -> None:
        self.dependence = dependence
        self.dependence_card.hint.set_text("")
        self._draw()

    def _draw(self) -> None:
        if self.dependence and (frame := self._frame) and len(self.dependence.f0) == len(frame.run.f0):
            unlinked = not self.dependence.loss.link.is_identity and self.scale.index == 1
            picture = dependence_picture(self.dependence, unlinked, frame.vectors.output)
            if name := frame.class_name:
                picture = replace(
                    picture, y=replace(picture.y, label=f"{picture.y.label} of {isolated(name)}")
                )
            self.plot.show_picture(picture)
            self.dependence_card.show_body(self.plot)

    def _cancelled(self) -> None:
        self.dependence = None
        self.dependence_card.hint.set_text("")
        self.dependence_card.show_message("Cancelled. Choose a feature to try again.")


def _influence(frame: Frame, task: Task) -> Floats:
    return frame.run.ensemble(frame.finished_stages).influence(len(frame.prepared.columns))
