"""The cards for a target that is a class."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from gbgui.core.judging.scored import EVEN_ODDS
from gbgui.core.losses import Loss
from gbgui.lessons.judging import class_names
from gbgui.text.bidi import isolated
from gbgui.text.digits import show_number
from gbgui.ui.charts.judging.confusion import cell_at, confusion_picture
from gbgui.ui.charts.judging.curves import BANDS, calibration_picture, roc_picture, threshold_near
from gbgui.ui.frame import NamedRows
from gbgui.ui.pages.validate.part import Choices, Judged
from gbgui.ui.pages.validate.plot_parts import PairPart, PlotPart
from gbgui.ui.plot.picture import Picture
from gbgui.ui.plot.plot import Plot
from gbgui.ui.session.state import State
from gbgui.ui.widgets.theme import scaled

_TICKS = 1000


class RocPart(PlotPart):
    reads = ("threshold", "output")

    def __init__(self, state: State) -> None:
        definition = (
            "At every threshold, the share of the positive rows whose p is above it, against that share of "
            "the negative rows. The diagonal is chance. Dragging the point moves the threshold."
        )
        super().__init__(state, "ROC curve", definition)
        self.plots[0].dragged.connect(self._drag)

    def suits(self, loss: Loss) -> bool:
        return loss.link.gives_probability

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        return [
            roc_picture(judged.sets, choices.output, None if judged.prepared.classes else choices.threshold)
        ]

    def follow(self, judged: Judged, choices: Choices) -> None:
        classes = judged.prepared.classes
        self.hint.set_text(
            f"{isolated(classes[choices.output])} against the rest" if classes else "drag the point"
        )

    def _drag(self, _: int, x: float, y: float) -> None:
        if self.judged:
            self.chose.emit(
                "threshold", threshold_near(next(iter(self.judged.sets.values())).ranking(), x, y)
            )


class CalibrationPart(PlotPart):
    reads = ("output",)

    def __init__(self, state: State) -> None:
        definition = (
            f"The rows in {BANDS} equal bands of p: the share that are in the class, against their mean p. "
            "Probabilities that hold true lie on the diagonal. A larger dot holds more rows."
        )
        super().__init__(state, "Calibration", definition)

    def suits(self, loss: Loss) -> bool:
        return loss.link.gives_probability

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        return [calibration_picture(judged.sets, choices.output)]

    def follow(self, judged: Judged, choices: Choices) -> None:
        name = class_names(judged.prepared)[choices.output if judged.prepared.classes else 1]
        self.hint.set_text(f"of {isolated(name)}")


class ConfusionPart(PairPart):
    reads = ("threshold", "cell")

    def __init__(self, state: State) -> None:
        definition = (
            "The rows, or their weights, by actual and predicted class. Each percentage is of the actual "
            "class. Precision is the share of the predicted positives that are right. "
            "Click a cell to select its rows."
        )
        super().__init__(state, "Confusion matrix", definition)
        self._threshold = EVEN_ODDS
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_TICKS)
        self.slider.setSingleStep(_TICKS // 100)
        self.slider.setPageStep(_TICKS // 10)
        self.slider.setAccessibleName("Threshold")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.add_controls(self.slider)
        self.slider.valueChanged.connect(self._slide)

    def suits(self, loss: Loss) -> bool:
        return loss.link.gives_probability

    def pictures(self, judged: Judged, choices: Choices) -> list[Picture]:
        classes = list(class_names(judged.prepared))
        return [
            confusion_picture(name, rows.confusion(choices.threshold), classes, choices.cell)
            for name, rows in judged.sets.items()
        ]

    def follow(self, judged: Judged, choices: Choices) -> None:
        self._threshold, has_two = choices.threshold, not judged.prepared.classes
        self.slider.setVisible(has_two)
        self.slider.setFixedWidth(scaled(170))
        if not self.slider.isSliderDown():
            self.slider.blockSignals(True)
            self.slider.setValue(round(choices.threshold * _TICKS))
            self.slider.blockSignals(False)
        positive = isolated(class_names(judged.prepared)[1])
        rule = f"predict {positive} where p > {show_number(choices.threshold)}"
        self.hint.set_text(rule if has_two else "the likeliest class · click a cell")

    def click(self, judged: Judged, name: str, plot: Plot, x: float, y: float) -> None:
        classes, scored = class_names(judged.prepared), judged.sets[name]
        cell = cell_at(name, len(classes), x, y)
        places = scored.in_cell(cell.observed, cell.predicted, self._threshold)
        rows = judged.prepared.problem.rows[scored.rows.index[places]]
        observed, predicted = isolated(classes[cell.observed]), isolated(classes[cell.predicted])
        self.chose.emit("cell", cell)
        self.state.select_group(NamedRows(f"{observed} predicted as {predicted}", rows))

    def _slide(self, ticks: int) -> None:
        self.chose.emit("threshold", ticks / _TICKS)
