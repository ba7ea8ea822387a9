"""A seeded user who does anything at any time. GBGUI_ACTIONS and GBGUI_SEED make a longer or another run."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QSlider

from gbgui.core.errors import InputError
from gbgui.document.fitting import new_run, prepare
from gbgui.formats.examples import EXAMPLES
from gbgui.ui.charts.tree.diagram import TreeDiagram
from gbgui.ui.files.model_dialog import ModelDialog
from gbgui.ui.plot.plot import Plot
from gbgui.ui.shell.window import PAGES
from gbgui.ui.widgets.controls import Choice
from gbgui.ui.widgets.entry_dialog import EntryDialog
from tests.driving import LEFT, change_settings, choose, click, drag, example
from tests.trained_models import opened

ACTIONS, SEED = int(os.environ.get("GBGUI_ACTIONS", 250)), int(os.environ.get("GBGUI_SEED", 1))
ENTRIES = "0", "1", "-3.5", "12", "1e6", "", "F", "<b>", "2020-02-30", "1,5", "1/3", "3, 1, 2"
SETTINGS = {
    "stages": (0, 1, 5, 30),
    "depth": (1, 3, 8),
    "min_leaf": (1, 4, 500),
    "holdout": (0.0, 0.3),
    "subsample": (1.0, 0.5),
    "start": ("best", "zero", 3.0),
    "exact": (None, False),
}
MODELS = (
    "xgboost-3.4.1/forest.json",
    "xgboost-3.4.1/exposure.json",
    "lightgbm-4.7.0/softmax.txt",
    "lightgbm-4.7.0/quantile.txt",
    "catboost-1.2.10/logistic.json",
    "spark-4.3.0/squared",
)


class User:
    """Stays clear of what opens a file dialog, which would wait for an answer."""

    def __init__(self, window, seed, cases=None):
        """With the folder of `cases`, they open trained models in place of examples."""
        self.cases = cases
        self.window, self.state, self.random = window, window.state, random.Random(seed)

    def any(self, kind):
        found = [each for each in self.window.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice(found) if found else None

    def spot(self, widget):
        return QPoint(
            self.random.randrange(1, max(widget.width(), 2)),
            self.random.randrange(1, max(widget.height(), 2)),
        )

    def step(self):
        self.random.choice(self.window.stepping.actions).trigger()

    def undo_or_redo(self):
        self.random.choice([self.window.menus.undo] * 2 + [self.window.menus.redo]).trigger()

    def pick(self):
        if (choice := self.any(Choice)) and choice.count():
            choose(choice, choice.itemText(self.random.randrange(choice.count())))

    def slide(self):
        if slider := self.any(QSlider):
            slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))

    def push(self):
        button = self.any(QAbstractButton)
        if button and "…" not in button.text() and not getattr(button, "menu", list)():
            button.click()

    def point(self):
        if not (figure := self.any(self.random.choice([Plot, Plot, TreeDiagram]))):
            return
        figure = figure.viewport() if isinstance(figure, TreeDiagram) else figure
        start = self.spot(figure)
        if isinstance(figure, Plot) and figure.picture and len(figure.picture.handles):
            start = QPoint(*map(round, figure.view.pixel(*self.random.choice(figure.picture.handles))))
        if self.random.random() < 0.5:
            drag(figure, start, self.spot(figure))
        else:
            click(figure, self.spot(figure))

    def type(self):
        if entry := self.any(QLineEdit):
            entry.selectAll()
            QTest.keyClicks(entry, self.random.choice(ENTRIES) + "\r")

    def edit(self):
        grid = self.window.data_panel.sheet.data
        if not grid.isVisible():
            return
        QTest.mouseClick(grid.viewport(), LEFT, pos=self.spot(grid.viewport()))
        QGuiApplication.clipboard().setText(self.random.choice([*ENTRIES, "1\t2\n3\t4"]))
        commands = [each for each in self.window.data_panel.edit_actions if each.objectName()]
        paste = next(each for each in commands if each.objectName() == "paste")
        self.random.choice([paste] * len(commands) + commands).trigger()

    def change_leaf(self):
        self.state.leaf_edit_requested.emit()
        if dialog := self.any(EntryDialog):
            QTest.keyClicks(dialog.entry, self.random.choice(ENTRIES) + "\r")

    def set(self):
        name = self.random.choice(list(SETTINGS))
        change_settings(self.state, **{name: self.random.choice(SETTINGS[name])})

    def wander(self):
        self.window.show_page(self.random.choice(["Stages"] * 4 + list(PAGES)))
        if self.random.random() < 0.1:
            self.random.choice(self.window.cards()).title_double_clicked.emit()
        else:
            self.window.maximiser.restore()

    def cancel(self):
        for task in self.state.tasks.running[:1]:
            self.state.tasks.cancel(task)

    def open_example(self):
        self.state.load(self.random.choice(EXAMPLES).load())

    def open_model(self):
        self.state.load(opened(self.cases, self.random.choice(MODELS), "sample.csv"))

    def command_model(self):
        """Whatever is picked in its dialog is then applied, if it can be."""
        if self.state.document.model is None:
            self.open_model()
        self.random.choice(self.window.files.models.all).trigger()
        if dialog := self.any(ModelDialog):
            choice = self.random.choice([each for each in dialog.findChildren(Choice) if each.isVisible()])
            choose(choice, choice.itemText(self.random.randrange(choice.count())))
            dialog.confirm.click()
            QTest.qWait(60)

    def act(self):
        habits = {self.step: 8, self.point: 6, self.edit: 5, self.pick: 5, self.undo_or_redo: 4, self.push: 4}
        habits |= {self.slide: 2, self.type: 2, self.set: 2, self.wander: 2, self.change_leaf: 1}
        habits |= {self.cancel: 0.4}
        habits |= {self.open_model: 3, self.command_model: 1.5} if self.cases else {self.open_example: 1}
        self.random.choices(list(habits), list(habits.values()))[0]()
        while dialog := self.any(QDialog):
            dialog.reject()
        # Half the time the next action comes while the fit is still under way.
        if self.random.random() < 0.5:
            QTest.qWait(8)
        if (popup := QApplication.activePopupWidget()) is not None:
            QTest.keyClick(popup, Qt.Key.Key_Escape)


def assert_equals_a_fresh_fit(window, settle):
    state = window.state
    window.stepping.go(state.position)
    settle(state)
    try:
        prepared = prepare(state.document)
        fresh = new_run(prepared)
    except InputError as refusal:
        assert (state.frame, state.fitter.refusal) == (None, str(refusal))
        return
    list(fresh.grow(state.last_stage))
    state.try_nu(None)
    state.try_l2(None)
    assert state.frame.position == state.position
    assert [stage.loss for stage in state.frame.run.stages[: state.last_stage]] == [
        stage.loss for stage in fresh.stages
    ]
    shown = state.frame.vectors
    np.testing.assert_array_equal(shown.after, fresh.vectors(state.position.stage, shown.output).after)


@pytest.mark.parametrize(
    ("title", "actions"),
    [("Twelve weights", ACTIONS), ("Eight fruits", ACTIONS // 3), ("trained", ACTIONS // 3)],
)
def test_any_sequence_of_actions_ends_as_a_fresh_fit_would(
    window, settle, monkeypatch, model_cases, title, actions
):
    cases = model_cases if title == "trained" else None
    window.state.load(opened(cases, MODELS[0], "sample.csv") if cases else example(title))
    monkeypatch.setattr(window.files.saving, "confirm_discard", lambda: True)
    user = User(window, SEED, cases)
    for number in range(1, actions + 1):
        user.act()
        if number % 25 == 0:
            assert_equals_a_fresh_fit(window, settle)
    QGuiApplication.clipboard().clear()
