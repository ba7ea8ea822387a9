"""The metrics with the verdict on this stage, and the chosen metric's working."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gbgui.core.judging.metrics import MEAN_LOSS, Metric, metrics_for
from gbgui.core.judging.row_sets import TRAINING
from gbgui.core.losses import Logistic, Loss, Softmax
from gbgui.document.position import Position
from gbgui.lessons.judging import metric_equation, metrics_table, rows_judged, tally_table, verdict, warning
from gbgui.ui.pages.validate.part import Choices, Judged, Part, Show
from gbgui.ui.pages.validate.text_table import TextTable
from gbgui.ui.session.state import State
from gbgui.ui.widgets.controls import Choice, button, label, set_role, stacked
from gbgui.ui.widgets.scrolling import scrolling

_SYMBOLS = (
    "y is what was observed, F the fitted score, ℓ a row's loss, and w its weight, which is 1 unless set."
)


def metrics_on_offer(loss: Loss) -> tuple[Metric, ...]:
    """Where the mean loss is the log loss, it is listed once."""
    return metrics_for(loss) if isinstance(loss, Logistic | Softmax) else (*metrics_for(loss), MEAN_LOSS)


class MetricsPart(Part):
    reads = ("metric",)

    def __init__(self, state: State) -> None:
        super().__init__(
            state, "Metrics", "Hover over a metric for its definition. Click it for its working."
        )
        self.verdict, self.note = label(wrap=True), label(role="muted", wrap=True)
        self.table, self.meaning = TextTable("Metrics"), label(wrap=True)
        self.best = button("Go to best", "link", "Go to the stage with the least loss on unseen rows")
        self.retry = button("Cross-validate", "link")
        self._best_stage = 0
        self._body_widget = scrolling(
            _column(self.verdict, self.table, self.note, self.meaning, stretch=False)
        )
        self.meaning.setContentsMargins(6, 5, 6, 0)
        self.add_bodies(self._body_widget)
        self.add_controls(self.retry, self.best)
        self.table.picked.connect(self._pick)
        self.best.clicked.connect(self._go_to_best)
        self.retry.clicked.connect(state.fitter.validate_again)
        self._kept: tuple[Judged, list[list[str]]] | None = None

    def work(self, judged: Judged, choices: Choices) -> Show:
        metrics, kept = metrics_on_offer(judged.fit.run.loss), self._kept
        lines = kept[1] if kept and kept[0] is judged else metrics_table(metrics, judged.sets)

        def show() -> None:
            self._kept = judged, lines
            self.table.show_lines(lines, [f"{metric.definition}\n\n{_SYMBOLS}" for metric in metrics])
            self.table.light(metrics.index(choices.metric))
            self.table.setFixedHeight(self.table.whole_height() + 2)
            self.meaning.setText(choices.metric.definition)
            self.show_verdict()
            self.show_body(self._body_widget)

        return show

    def stand_in(self, text: str) -> None:
        self._kept = None
        super().stand_in(text)

    def show_verdict(self) -> None:
        """It can change while the scores do not, as later stages arrive."""
        if (judged := self.judged) is None:
            return
        fit, stage = judged.fit, judged.stage
        unseen = fit.unseen(max(self.state.last_stage, stage)) if len(judged.sets) > 1 else None
        self._best_stage = unseen.best_stage if unseen else stage
        self.best.setVisible(self._best_stage != stage)
        cancelled = self.state.fitter.validation_cancelled
        self.retry.setVisible(cancelled)
        pending = "Cross-validation was cancelled." if cancelled else fit.why_no_folds or "Cross-validating…"
        if fit.document.model:
            pending = "To judge it, name the rows that it did not train on: File ▸ Match the model."
        self.verdict.setText(verdict(unseen, stage) if unseen else pending)
        set_role(self.verdict, "error" if unseen and warning(unseen, stage) else "")
        self.note.setText(rows_judged(judged.source, judged.sets))

    def _pick(self, line: int) -> None:
        if self.judged:
            self.chose.emit("metric", metrics_on_offer(self.judged.fit.run.loss)[line])

    def _go_to_best(self) -> None:
        self.state.go(Position(self._best_stage))


class WorkingPart(Part):
    reads = ("metric",)

    def __init__(self, state: State) -> None:
        super().__init__(state, "Working", "")
        self.equation, self.table = label(wrap=True), TextTable("The metric's working", selectable=False)
        self.rows = Choice("Rows of the working", "quiet")
        self._workings: dict[str, tuple[str, list[list[str]]]] = {}
        self._wants_training = False
        self._body_widget = _column(self.equation, self.table, stretch=True)
        self.add_bodies(self._body_widget)
        self.add_controls(self.rows)
        self.rows.chosen.connect(self._choose)

    def work(self, judged: Judged, choices: Choices) -> Show:
        workings = {}
        for name, rows in judged.sets.items():
            tally = choices.metric.tally(rows)
            workings[name] = metric_equation(choices.metric, tally), tally_table(tally, rows, judged.prepared)
        return partial(self._show, choices.metric, workings)

    def _show(self, metric: Metric, workings: dict[str, tuple[str, list[list[str]]]]) -> None:
        self._workings = workings
        self.define(f"{metric.definition}\n\n{_SYMBOLS}")
        self.equation.setToolTip(self.title.toolTip())
        self.rows.offer([(name, name) for name in workings], TRAINING if self._wants_training else None)
        self._choose(self.rows.value, by_user=False)

    def _choose(self, name: str, by_user: bool = True) -> None:
        self._wants_training = name == TRAINING if by_user else self._wants_training
        equation, lines = self._workings[name]
        self.equation.setText(equation.replace("≈ ", "≈\N{NO-BREAK SPACE}"))
        self.table.show_lines(lines, summed=True)
        self.show_body(self._body_widget)


def _column(*parts: QWidget, stretch: bool) -> QWidget:
    """With `stretch` the table takes the spare room."""
    column = QWidget()
    layout = stacked(*parts, spacing=4, margins=(4, 0, 4, 0))
    column.setLayout(layout)
    for part in parts:
        if not isinstance(part, TextTable):
            part.setContentsMargins(6, 0, 6, 0)
    if not stretch:
        layout.addStretch(1)
    return column
