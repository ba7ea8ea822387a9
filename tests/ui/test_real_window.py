"""The real program, on a real X server."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from gbgui.resources import ASSETS

ROOT = Path(__file__).parents[2]
DRIVER = """
import runpy, sys
import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from gbgui.ui.widgets.theme import Ink, colour

def orange(window):
    image = window.screen().grabWindow(window.winId()).toImage().convertToFormat(QImage.Format_RGBA8888)
    pixels = np.array(image.constBits()).reshape(-1, 4).astype(int)
    return int((np.abs(pixels[:, :3] - colour(Ink.AFTER).getRgb()[:3]).max(axis=1) < 12).sum())

def drive():
    window = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "stepping"))
    state = window.state
    if state.frame is None or state.frame.prepared.target.name != "Salary" or state.updating:
        return QTimer.singleShot(50, drive)
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    for steps in (1, 3):
        for _ in range(steps):
            QTest.keyClick(window, Qt.Key_PageDown)
        QTest.qWait(300)
        print(state.frame.position.stage, state.frame.position.phase.name, orange(window))
    window.close()

run = QApplication.exec
QApplication.exec = lambda app: (QTimer.singleShot(0, drive), run())[1]
sys.argv[0] = "main.py"
runpy.run_path("main.py", run_name="__main__")
"""


# Prints whether the window's frame lies on the screen, and its size, after resizing it if asked to.
FRAME_DRIVER = """
import os, runpy, sys
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

def drive():
    window = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "stepping"))
    assert QTest.qWaitForWindowActive(window, 60_000)
    if size := os.environ.get("RESIZE"):
        window.showNormal()
        QTest.qWait(300)
        window.setGeometry(1, 30, *map(int, size.split("x")))
    QTest.qWait(300)
    whole = window.screen().availableGeometry().contains(window.frameGeometry())
    print(whole, window.width(), window.height())
    window.close()

run = QApplication.exec
QApplication.exec = lambda app: (QTimer.singleShot(0, drive), run())[1]
sys.argv[0] = "main.py"
runpy.run_path("main.py", run_name="__main__")
"""
# Runs a command once the window manager, which draws the frames, is ready.
FRAMED = """
openbox --startup "touch $0" &
trap "kill $!; rm $0" EXIT
until [ -e "$0" ]; do sleep 0.05; done
"$@"
"""
needs_frames = pytest.mark.skipif(
    not (shutil.which("xvfb-run") and shutil.which("openbox")), reason="needs Xvfb and Openbox"
)


def run_on_screen(size, folder, *command, **variables):
    private = {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder), "QT_QPA_PLATFORM": "xcb"}
    done = subprocess.run(
        ["xvfb-run", "-a", "-s", f"-screen 0 {size}x24", *command],
        cwd=ROOT,
        env=os.environ | private | variables,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    return done


def framed_window(size, folder, **variables):
    command = "sh", "-c", FRAMED, folder / "ready", sys.executable, "-c", FRAME_DRIVER
    whole, width, height = run_on_screen(size, folder, *command, **variables).stdout.split()[-3:]
    return whole == "True", int(width), int(height)


@needs_frames
def test_the_first_window_fills_a_small_screen_frame_and_all(tmp_path):
    whole, width, height = framed_window("1280x720", tmp_path)
    assert (whole, width) == (True, 1280) and 680 < height < 720


@needs_frames
def test_a_size_remembered_from_a_larger_screen_is_cut_to_fit(tmp_path):
    assert framed_window("1600x1050", tmp_path, RESIZE="1590x1000") == (True, 1590, 1000)
    assert framed_window("1440x900", tmp_path)[0]


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_the_app_opens_a_file_steps_draws_and_exits(tmp_path):
    command = [sys.executable, "-c", DRIVER, str(ASSETS / "examples" / "Hitters.csv"), "--target", "Salary"]
    done = run_on_screen("1440x900", tmp_path, *command)
    gradient, update = (line.split() for line in done.stdout.splitlines())
    assert (gradient[:2], update[:2]) == (["2", "GRADIENT"], ["2", "UPDATE"])
    # Orange marks what the update leaves behind.
    assert int(update[2]) > int(gradient[2]) + 300
