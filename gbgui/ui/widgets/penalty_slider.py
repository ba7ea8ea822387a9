"""The slider that tries another λ on one stage."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSlider, QWidget

from gbgui.text.digits import equation
from gbgui.ui.widgets.controls import label, row, tooltip
from gbgui.ui.widgets.theme import scaled

_ROUND = (1, 1.5, 2, 3, 5, 7)


class PenaltySlider(QWidget):
    """λ matters only beside H, so the notches run from 0 through round numbers around the leaf's H."""

    tried = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._notches: list[float] = []
        self.slider, self._value = QSlider(Qt.Orientation.Horizontal), label(role="muted")
        self.slider.setObjectName("l2_slider")
        self.slider.setAccessibleName("Penalty λ to try")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setPageStep(len(_ROUND))
        self.slider.valueChanged.connect(self._announce)
        self.setToolTip(tooltip("Try another λ on this stage's steps. Or drag the parabola's lowest point."))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self._value, self.slider, spacing=4))

    def show_l2(self, l2: float, own: float, H: float) -> None:
        """`own` is the run's λ, which always has a notch."""
        power = int(f"{H:e}".partition("e")[2])
        around = (float(f"{figure}e{each}") for each in range(power - 1, power + 2) for figure in _ROUND)
        self._notches = sorted({0.0, own, *around})
        self._value.setText(equation("λ", l2))
        self.slider.setFixedWidth(scaled(72))
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(self._notches) - 1)
            self.slider.setValue(min(range(len(self._notches)), key=lambda at: abs(self._notches[at] - l2)))

    def _announce(self, notch: int) -> None:
        self.tried.emit(self._notches[notch])
