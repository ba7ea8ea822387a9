import gc
import os
import sys
import threading

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture
def app(qapp, tmp_path, monkeypatch):
    """The styled application with private settings. Fails a test that leaves a window or a thread behind."""
    from PySide6.QtCore import QEvent, QSettings

    from gbgui.ui.files import recovery
    from gbgui.ui.widgets.style import apply_style
    from gbgui.ui.widgets.theme import Look, look

    monkeypatch.setattr(recovery, "recovery_folder", lambda: tmp_path / "data" / "recovery")
    qapp.setOrganizationName("gbgui-tests")
    qapp.setApplicationName("gbgui")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    if not qapp.styleSheet() or look != Look():
        apply_style()
    sys.setswitchinterval(0.0002)
    # A collection on a worker thread would destroy Qt objects there.
    gc.disable()
    yield qapp
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    for thread in threading.enumerate():
        if thread.name == "typesetter":
            thread.join()
    gc.collect(0)
    gc.enable()
    assert [widget for widget in qapp.topLevelWidgets() if widget.isVisible()] == []
    assert [thread for thread in threading.enumerate() if thread.name == "task"] == []


@pytest.fixture
def settle(qtbot):
    """`settle(state)` waits until the fit and every other background task has arrived."""

    def wait(state):
        qtbot.waitUntil(
            lambda: all(task.key == "validation" for task in state.tasks.running), timeout=120_000
        )

    return wait


@pytest.fixture
def state(app, settle):
    """The opening example, fitted. `state.load(document)` puts another in its place."""
    from gbgui.formats.examples import EXAMPLES
    from gbgui.ui.session.state import State

    state = State(EXAMPLES[0].load())
    settle(state)
    yield state
    state.tasks.close()
    state.deleteLater()


@pytest.fixture
def window(state):
    """The main window on `state`, shown and active."""
    from PySide6.QtTest import QTest

    from gbgui.ui.shell.window import MainWindow

    window = MainWindow(state)
    window.resize(1440, 900)
    window.show()
    QTest.qWaitForWindowActive(window)
    yield window
    window.files.close()
    window.hide()
    window.deleteLater()


@pytest.fixture(scope="session")
def model_cases(tmp_path_factory):
    """The folder of trained models and their tables."""
    from tests.trained_models import unpack

    return unpack(tmp_path_factory.mktemp("models"))
