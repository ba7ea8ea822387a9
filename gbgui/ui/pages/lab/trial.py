"""The trial γ: typed, dragged, or sent to where a mistake lands."""

import math
from fractions import Fraction

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from gbgui.core.errors import InputError
from gbgui.lessons.mistakes import Mistake
from gbgui.lessons.typed import parse_fraction
from gbgui.ui.charts.search_curves import Stop
from gbgui.ui.plot.marks import Shape, Span
from gbgui.ui.widgets.controls import tooltip
from gbgui.ui.widgets.theme import Ink
from gbgui.ui.widgets.whole_numbers import WholeNumberEdit


class Trial(QObject):
    moved = Signal()
    taken_over = Signal()
    """The user has moved it, so it no longer stands for a mistake."""
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._gamma: float | None = None
        self._shown = 0.0
        self._wrong = False
        self.box = WholeNumberEdit()
        self.box.setAccessibleName("Trial γ")
        self.box.setToolTip(tooltip("A step size to try. Type it, or drag the diamond along the curve."))
        self.box.setFixedWidth(88)
        self.box.editingFinished.connect(self._take_typed)
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(320)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self.moved)
        self._glide.finished.connect(self.moved)

    def stop(self, default: float) -> Stop:
        """Where to draw it now. Until the user moves it, it keeps to `default`."""
        gamma = default if self._gamma is None else self._gamma
        gliding = self._glide.state() == QVariantAnimation.State.Running
        self._shown = self._glide.currentValue() if gliding else gamma
        if not self.box.isModified():
            self.box.setText(f"{gamma:.6g}")
            self.box.setCursorPosition(0)
        return Stop("γ", self._shown, Ink.ERROR if self._wrong else Ink.MUTED, Shape.DIAMOND)

    def set(self, gamma: float) -> None:
        self._glide.stop()
        self._gamma, self._wrong = gamma, False
        self.taken_over.emit()
        self.moved.emit()

    def forget(self) -> None:
        self._gamma = None

    def follow(self, mistake: Mistake | None, glide: bool) -> None:
        self._glide.stop()
        step = None if mistake is None else mistake.step
        if step is None and self._wrong:
            self._gamma = None
        self._wrong = mistake is not None and step is not None and bool(mistake.cost)
        if step is not None:
            self._gamma = float(step)
            if glide:
                self._glide.setKeyValues([(0.0, self._shown), (1.0, self._gamma)])
                self._glide.start()

    def _take_typed(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            try:
                self.set(float(parse_fraction(self.box.text())))
            except InputError as error:
                self.refused.emit(str(error))
                self.moved.emit()


def snapped(value: float, span: Span, notches: int) -> Fraction:
    """To the largest power of ten that gives the span at least so many notches."""
    unit = Fraction(10) ** math.floor(math.log10((span[1] - span[0]) / notches))
    return round(Fraction(value) / unit) * unit
