"""The commands for a trained model: open it on a table, match it anew, fit its like, and close it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from gbgui.core.fit.run import Run
from gbgui.document.document import Document, Pin, same_fit
from gbgui.document.fitting import prepare
from gbgui.document.model_edits import closed, model_edit, request_again
from gbgui.document.model_matching import Answers
from gbgui.document.model_opening import ModelRequest, without_model
from gbgui.document.pins import with_pin
from gbgui.document.trained_model import TrainedModel
from gbgui.text.labels import shortened
from gbgui.ui.charts.loss_by_stage import run_curves
from gbgui.ui.files.model_dialog import ModelDialog
from gbgui.ui.session.state import State
from gbgui.ui.session.tasks import Task
from gbgui.ui.widgets.controls import action, label, menu_text, row, set_role, stacked, tooltip

_PINNING = "pin the model"


class TableWanted(QDialog):
    """A model waits here for its table. It is not modal, so that one can be dropped on the window."""

    def __init__(self, parent: QWidget, trained: TrainedModel, name: str, table: str) -> None:
        super().__init__(parent)
        self.trained, self.name = trained, name
        self.setWindowTitle("Trained model")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.choose = QPushButton("Open a table…", default=True)
        self.use_open = QPushButton(menu_text(f"Use {shortened(table)}"), autoDefault=False)
        cancel = QPushButton("Cancel", autoDefault=False)
        set_role(self.choose, "primary")
        cancel.clicked.connect(self.reject)
        heading = label(f"Which table does {shortened(name)} run on?", "heading")
        advice = label(
            "Open or drop its training rows, with any that were held out. A sample will do.", "muted"
        )
        foot = row(self.use_open, None, cancel, self.choose)
        self.setLayout(stacked(heading, advice, foot, spacing=14, margins=(22, 18, 22, 16)))


class ModelActions(QObject):
    table_wanted = Signal(TableWanted)
    """The dialog has yet to be given a way to open files."""

    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self.waiting: TableWanted | None = None
        self.answers = action(self, "Match the model…", self._answer_again, name="match_model")
        self.fit = action(self, "Fit this in gbgui", self._fit, name="fit_model")
        self.close = action(self, "Close the model", self._close, name="close_model")
        self.fit.setToolTip(
            tooltip("Grow our own trees at the nearest settings, with the model's loss pinned")
        )
        self.all = [self.answers, self.fit, self.close]
        state.document_changed.connect(self._follow)
        # Once whatever loaded it has finished.
        state.loaded.connect(self.take_open_table, Qt.ConnectionType.QueuedConnection)
        self._follow()

    def wait_for_table(self, trained: TrainedModel, name: str, open_table: str) -> None:
        if self.waiting:
            self.waiting.reject()
        self.waiting = TableWanted(self._window, trained, name, open_table)
        self.waiting.finished.connect(self._stop_waiting)
        self.waiting.use_open.clicked.connect(self.take_open_table)
        self.table_wanted.emit(self.waiting)
        self.waiting.show()

    def take_table(self, document: Document, install: Callable[[Document], bool]) -> None:
        """For the model that is waiting."""
        if waiting := self.waiting:
            waiting.accept()
            self.ask(_fresh_request(document, waiting.trained, waiting.name), install)

    def take_open_table(self) -> None:
        self.take_table(self._state.document, partial(self._change, self._state.document, "open model"))

    def open_here(self, trained: TrainedModel, name: str) -> None:
        document = self._state.document
        self.ask(_fresh_request(document, trained, name), partial(self._change, document, "open model"))

    def ask(self, request: ModelRequest, install: Callable[[Document], bool]) -> None:
        ModelDialog(self._window, self._state.tasks, request, install).open()

    def _stop_waiting(self) -> None:
        self.waiting = None

    def _follow(self) -> None:
        for each in self.all:
            each.setVisible(self._state.document.model is not None)

    def _change(self, before: Document, label: str, after: Document) -> bool:
        now = self._state.document
        if now.table is before.table:
            self._state.apply(model_edit(now, after, label))
        else:
            self._state.notify("The table changed meanwhile. Try again.", error=True)
        return True

    def _answer_again(self) -> None:
        document = self._state.document
        self.ask(request_again(document), partial(self._change, document, "match model"))

    def _close(self) -> None:
        self._change(self._state.document, "close model", closed(self._state.document))

    def _fit(self) -> None:
        document = self._state.document
        work, done = partial(_their_pin, document), partial(self._start_own_run, document)
        self._state.tasks.start("Pinning the model's loss", work, done, key=_PINNING)

    def _start_own_run(self, asked: Document, pin: Pin) -> None:
        document = self._state.document
        if same_fit(asked, document):
            pins, _ = with_pin(document.pins, pin)
            self._change(document, "fit in gbgui", replace(without_model(document), pins=pins))
            self._state.notify(
                f"These are gbgui's own trees, at the nearest settings. {pin.library}'s loss is pinned."
            )


def _fresh_request(document: Document, trained: TrainedModel, name: str) -> ModelRequest:
    """A class that our own fit picked says nothing about the model's."""
    document = replace(document, model=None, settings=replace(document.settings, positive=None))
    return ModelRequest(document, trained, name, Answers())


def _their_pin(document: Document, task: Task) -> Pin:
    """The rows weigh what they will in our own run, so that both curves measure one thing."""
    assert document.model is not None
    theirs, stages = prepare(document), document.settings.stages
    problem = replace(theirs.problem, weights=prepare(without_model(document)).problem.weights)
    run = Run(problem, theirs.recipe, method=theirs.replay)
    for stage in run.grow(stages):
        task.report(stage.number / stages)
    curves, settings = run_curves(run, stages), replace(document.settings, positive=theirs.positive)
    return Pin(settings, document.roles, curves.training, curves.unseen, document.model.trained.library)
