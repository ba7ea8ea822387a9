"""The settings that are always in view."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from gbgui.document.document import Role
from gbgui.document.edits import SetSettings
from gbgui.document.settings import DECLARATIONS, losses_reading
from gbgui.ui.session.state import State
from gbgui.ui.session.view import View
from gbgui.ui.settings.class_chooser import ClassChooser
from gbgui.ui.settings.fields import ChoiceField, NumberField, PositiveField, StepField, WholeField, caption
from gbgui.ui.settings.model_label import ModelLabel
from gbgui.ui.settings.more import MoreDialog
from gbgui.ui.settings.offers import Offers
from gbgui.ui.settings.roles import RoleChoice
from gbgui.ui.widgets.controls import Choice, button, label, row, tooltip
from gbgui.ui.widgets.theme import scaled

_NU_NOTCHES, _MOST_LAG_MS = 100, 120
_SIZES = ("depth", "splits")


class SettingsBar(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.document_changed)
        self.dialog: MoreDialog | None = None
        self._drag = object()
        self._target = RoleChoice(state, Role.TARGET, widest=150)
        self._positive, self._is = PositiveField(state, "positive", widest=110), label("is", "muted")
        self._shown_class = ClassChooser(state, widest=110)
        state.frame_changed.connect(self._show_class)
        self._loss, self._step = ChoiceField(state, "loss"), StepField(state, "step")
        self._sizes = {name: WholeField(state, name, unsettable=False) for name in _SIZES}
        self._nu = NumberField(state, "nu")
        self._fields = (self._loss, self._step, *self._sizes.values(), self._nu)
        for field in self._fields:
            field.refused.connect(self._complain)

        self._measure = Choice("Measure of a tree's size", "quiet")
        self._measure.setObjectName("tree_size")
        self._measure.setToolTip(tooltip("Limit a tree by its depth, or by its number of splits"))
        self._measure.chosen.connect(self._measure_by)
        self._slider = QSlider(Qt.Orientation.Horizontal)
        self._slider.setRange(1, _NU_NOTCHES)
        self._slider.setObjectName("nu_slider")
        self._slider.setAccessibleName(self._nu.declared.label)
        self._slider.setToolTip(self._nu.widget.toolTip())
        self._slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._slider.valueChanged.connect(self._slide)
        self._slider.sliderReleased.connect(self._end_drag)
        self._lag = QTimer(self, singleShot=True, interval=_MOST_LAG_MS)
        self._lag.timeout.connect(self._catch_up)
        state.frame_changed.connect(self._catch_up_soon)
        self._nu_name = label("ν", "muted")
        self._captions = [
            *map(caption, (self._target, self._loss.widget, self._step.widget)),
            label("Shrinkage", "muted"),
        ]
        more = button("More…", tip="Features, weights, sampling, textbook presets and the other settings")
        more.setObjectName("more")
        more.clicked.connect(self.show_more)
        # When room is short the slider gives way, and no word is cut.
        for widget in (self._loss.widget, self._step.widget, self._measure, more):
            widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        Offers(state, self._choose_exposure, self)

        target = self._captions[0], self._target, self._is, self._positive.widget, self._shown_class
        loss = self._captions[1], self._loss.widget
        step = self._captions[2], self._step.widget
        size = self._measure, *(field.widget for field in self._sizes.values())
        nu = self._captions[3], self._nu_name, self._slider, self._nu.widget
        self._fitting, self.model = (*loss[1:], *step[1:], *size, *nu[1:], more), ModelLabel()
        self.model.hide()
        self.setLayout(row(*target, 3, self.model, *loss, 3, *step, *size, 3, *nu, more, spacing=4))

    def redraw(self) -> None:
        settings = self.state.document.settings
        self._target.display()
        has_classes = settings.loss in losses_reading("positive")
        self._is.setText("is" if has_classes else "show")
        self._is.setVisible(has_classes or settings.loss == "softmax")
        self._shown_class.setVisible(settings.loss == "softmax")
        self._show_class()
        self._positive.widget.setVisible(has_classes)
        if has_classes:
            self._positive.display()
        for choice in (self._target, self._positive.widget):
            choice.setMinimumWidth(min(choice.sizeHint().width(), scaled(110)))
        model = self.state.document.model
        measure = "depth" if settings.splits is None else "splits"
        idle = [size.widget for name, size in self._sizes.items() if name != measure]
        for widget in self._fitting:
            widget.setVisible(model is None and widget not in idle)
        # Another class here would only put the wrong name on a trained model's probability.
        self._positive.widget.setEnabled(model is None)
        self.model.setVisible(model is not None)
        if model:
            self.model.display(model)
            if self.dialog:
                self.dialog.close()
            return
        for field in self._fields:
            field.display()
        also = f" (depth ≤ {settings.depth})" if settings.depth and settings.splits else ""
        self._measure.offer(
            [(DECLARATIONS[name].label + also * (name == measure), name) for name in _SIZES], measure
        )
        for size in self._sizes.values():
            size.widget.setFixedWidth(
                scaled(38) + size.widget.fontMetrics().horizontalAdvance(str(size.value))
            )
        self._slider.setValue(self._notch)
        self._slider.setMinimumWidth(scaled(50))
        self._slider.setMaximumWidth(scaled(110))
        self._nu.widget.setFixedWidth(scaled(48))

    @property
    def bare_width(self) -> int:
        """The width that it wants without its captions."""
        return self.sizeHint().width() - sum(_room(each) for each in self._captions if not each.isHidden())

    def fit_captions(self, room: int) -> int:
        """Shows as many captions as there is room for, and returns the room left."""
        for each in self._captions:
            applies = self.model.isHidden() or each is self._captions[0]
            room -= _room(each) * applies
            each.setVisible(applies and room >= 0)
        return room

    def show_more(self) -> MoreDialog:
        self.dialog = self.dialog or MoreDialog(self.state, self)
        self.dialog.show()
        self.dialog.activateWindow()
        return self.dialog

    @property
    def _notch(self) -> int:
        return max(1, round(self.state.document.settings.nu * _NU_NOTCHES))

    def _show_class(self) -> None:
        self._shown_class.display()
        self._shown_class.setMinimumWidth(self._shown_class.sizeHint().width())

    def _slide(self, notch: int) -> None:
        """A drag lets a quick refit finish, or each move would cancel the last and nothing be shown."""
        if not (self._slider.isSliderDown() and self.state.updating):
            self._catch_up()
        elif not self._lag.isActive():
            self._lag.start()

    def _catch_up(self) -> None:
        self._lag.stop()
        if self._slider.value() != self._notch:
            self._nu.enter(self._slider.value() / _NU_NOTCHES, merge=self._drag)

    def _catch_up_soon(self) -> None:
        if self._lag.isActive():
            QTimer.singleShot(0, self, self._catch_up)

    def _end_drag(self) -> None:
        self._catch_up()
        self._drag = object()

    def _measure_by(self, measure: str) -> None:
        """The number carries over, so that Depth 3 and Splits 3 are one click apart."""
        settings = self.state.document.settings
        size = getattr(settings, measure) or settings.depth or settings.splits
        span = DECLARATIONS[measure].span
        assert size and span
        sizes: dict[str, Any] = dict.fromkeys(_SIZES) | {measure: min(size, span.high)}
        changed = replace(settings, **sizes)
        if changed != settings:
            self.state.apply(SetSettings(changed, "change tree size"))

    def _choose_exposure(self) -> None:
        self.show_more().form.exposure.setFocus()

    def _complain(self, problem: str) -> None:
        self.state.notify(problem, error=True)


def _room(caption: QWidget) -> int:
    return caption.sizeHint().width() + 4
