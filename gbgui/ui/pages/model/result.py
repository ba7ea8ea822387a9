"""The prediction for the new row, with its score kept apart."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from gbgui.document.prediction_names import prediction_name
from gbgui.document.table import Kind
from gbgui.document.values import cell_text
from gbgui.lessons.model.trace import Trace
from gbgui.text.bidi import isolated
from gbgui.text.digits import equation, show_number
from gbgui.text.labels import shortened
from gbgui.ui.charts.explaining.reading import unlinked_name
from gbgui.ui.widgets.controls import Hint, label, set_role

_MOST_CLASSES = 5


class Result(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name = Hint(align=Qt.AlignmentFlag.AlignLeft)
        self.value, self.details = label(role="heading"), label(role="muted", wrap=True)
        self.value.setAccessibleName("Prediction")
        self.value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.details.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        for part in (self.name, self.value, self.details):
            layout.addWidget(part)

    def show_trace(self, trace: Trace, digits: int) -> None:
        prepared, loss = trace.prepared, trace.run.loss
        details = [equation(f"{loss.score_name} {trace.score_symbol}", trace.score, digits)]
        if prepared.classes:
            details = _chances(trace, digits)
        if prepared.exposure:
            details.append(equation(unlinked_name(loss), trace.unlinked, digits))
        if (row := trace.row.table_row) is not None and (observed := cell_text(prepared.target, row)):
            if prepared.target.kind is Kind.NUMBER:
                observed = show_number(prepared.target.values[row], digits)
            details.append(f"observed {observed}")
        self.name.set_text(prediction_name(prepared))
        blank = math.isnan(trace.prediction)
        self.value.setText("needs an exposure" if blank else show_number(trace.prediction, digits))
        if prepared.classes:
            self.value.setText(isolated(shortened(prepared.classes[trace.all_scores[:, -1].argmax()], 20)))
        self.details.setText("\n".join(details))
        set_role(self.details, "muted")

    def show_error(self, text: str) -> None:
        self.value.setText("—")
        self.details.setText(text)
        set_role(self.details, "error")


def _chances(trace: Trace, digits: int) -> list[str]:
    """The likeliest classes first."""
    p, classes = trace.predictions, trace.prepared.classes
    order = np.argsort(-p, kind="stable")
    lines = [f"{isolated(classes[k])}: {equation('p', p[k], digits)}" for k in order[:_MOST_CLASSES]]
    if len(rest := order[_MOST_CLASSES:]):
        lines.append(f"{len(rest)} more: {equation('p', p[rest].sum(), digits)}")
    return lines
