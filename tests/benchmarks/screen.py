"""The real window, off screen, on simulated tables."""

import gc
import os
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import numpy as np

from gbgui.document.document import new_document
from gbgui.document.model_matching import Answers
from gbgui.document.model_opening import open_model
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.models import model_from_object
from tests.benchmarks import tables

_TRAINED = "a LightGBM model"
METHODS = {
    "squared": {},
    "logistic": {"loss": "logistic", "step": "line-search"},
    "logistic, Newton": {"loss": "logistic", "step": "newton"},
    "logistic, second-order": {"loss": "logistic", "step": "second-order"},
    "AdaBoost": {"loss": "exponential", "step": "adaboost"},
    "five classes": {"loss": "softmax"},
    "Poisson": {"loss": "poisson"},
    "absolute": {"loss": "absolute"},
    "a fifth held out": {"holdout": 0.2},
    "half subsampled": {"subsample": 0.5},
    _TRAINED: {"loss": "logistic"},
}


@cache
def private_folder():
    folder = tempfile.TemporaryDirectory()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    os.environ["XDG_CONFIG_HOME"] = os.environ["XDG_DATA_HOME"] = folder.name
    return folder


@cache
def application():
    from gbgui.core.kernels.warm_up import warm_up
    from gbgui.ui.shell.app import make_application
    from gbgui.ui.shell.window import import_pages

    private_folder()
    warm_up()
    import_pages()  # As the app does once it is up.
    return make_application()


def friedman_document(seed, rows, features, **settings):
    data = tables.friedman(seed, rows, features, settings.get("loss", "squared"))
    named = {f"x{number}": values for number, values in enumerate(data.X.T)} | {"y": data.y}
    columns = tuple(Column(id, name, Kind.NUMBER, values) for id, (name, values) in enumerate(named.items()))
    document = new_document(Table(columns, np.arange(rows)), columns[-1].id)
    return replace(document, settings=replace(document.settings, **settings))


def method_document(method, seed, rows, stages):
    """Twenty features, fitted by one of `METHODS`."""
    document = friedman_document(seed, rows, 20, stages=stages, **METHODS[method])
    if method != _TRAINED:
        return document
    import lightgbm

    data = tables.friedman(seed, rows, 20, "logistic")
    names = [column.name for column in document.table.columns[:-1]]
    training = lightgbm.Dataset(data.X[:50_000], data.y[:50_000], feature_name=names)
    booster = lightgbm.train({"objective": "binary", "verbose": -1}, training, stages)
    return open_model(document, model_from_object(booster), "model", Answers(trust_match=True)).document


def wait_until(condition):
    """Returns once the condition holds and the window is painted."""
    from PySide6.QtCore import QEventLoop

    app = application()
    while not condition():
        app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    app.processEvents()
    app.processEvents()


def wait_for_tasks(state):
    wait_until(lambda: not state.tasks.running)


@contextmanager
def open_window(document):
    app = application()
    from PySide6.QtCore import QEvent

    from gbgui.ui.session.state import State
    from gbgui.ui.shell.window import MainWindow
    from gbgui.ui.typeset.view import WorkingView

    state = State(document)
    window = MainWindow(state)
    window.resize(1440, 900)
    window.show()
    wait_for_tasks(state)
    wait_until(lambda: window.findChild(WorkingView).sheet is not None)
    gc.freeze()  # As the app does once it is up.
    try:
        yield window
    finally:
        window.files.close()
        state.tasks.close()
        window.hide()
        window.deleteLater()
        state.deleteLater()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
