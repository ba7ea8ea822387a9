import subprocess
import tempfile
import threading

import pytest

import gbgui
from gbgui.ui.shell.from_python import opener


@pytest.fixture
def started(monkeypatch, tmp_path):
    """The processes that are started. They get folders of their own, and are ended afterwards."""
    processes, popen = [], subprocess.Popen
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    monkeypatch.setattr(
        subprocess, "Popen", lambda *a, **k: processes.append(popen(*a, **k)) or processes[-1]
    )
    yield processes
    for process in processes:
        process.kill()
    for thread in threading.enumerate():
        if thread.name == "gbgui window":
            thread.join()
    assert list((tmp_path / "temp").iterdir()) == []


def test_show_returns_with_the_window_open(frame, started, tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with pytest.warns(gbgui.Note, match="The target is price"):
        gbgui.show(frame[["age", "price"]])
    assert started[-1].poll() is None


def test_a_window_that_cannot_open_is_reported(frame, started, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "no-such-screen")
    with pytest.raises(RuntimeError, match=r"(?s)could not open.*no-such-screen"):
        gbgui.show(frame[["age", "price"]], target="price")


def test_bad_input_opens_no_window(frame, started, tmp_path):
    with pytest.raises(gbgui.InputError, match="no column called y"):
        gbgui.show(frame, target="y")
    with pytest.raises(gbgui.InputError, match=r"absent\.csv"):
        gbgui.show(tmp_path / "absent.csv")
    assert started == []


def test_a_leak_is_left_out_as_the_window_would(frame, monkeypatch):
    shown = []
    monkeypatch.setattr("gbgui.api.show_document", lambda document, *_: shown.append(document))
    with pytest.warns(gbgui.Note, match="cents gives price away.*It is not a feature"):
        gbgui.show(frame[["age", "price"]].assign(cents=frame.price * 100), target="price")
    assert shown[0].roles.features == (0,)


def test_the_copy_is_an_unsaved_table(frame, window, settle, tmp_path):
    run = gbgui.fit(frame[["age", "area", "price"]], target="price", stages=5)
    run.save(path := tmp_path / "copy.gbgui", at=4)
    open_it = opener(path, "DataFrame")
    path.unlink()
    open_it(window)
    settle(window.state)
    assert window.state.frame.run.stages[3].loss == run.stages.loss[4] and window.state.position.stage == 4
    assert window.isWindowModified() and window.files.saving.origin.path is None
