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
from gbgui.ui.theme import Ink, colour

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


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb")
def test_the_app_opens_a_file_steps_draws_and_exits(tmp_path):
    command = [sys.executable, "-c", DRIVER, str(ASSETS / "examples" / "Hitters.csv"), "--target", "Salary"]
    private = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path), "QT_QPA_PLATFORM": "xcb"}
    done = subprocess.run(
        ["xvfb-run", "-a", "-s", "-screen 0 1440x900x24", *command],
        cwd=ROOT,
        env=os.environ | private,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert done.returncode == 0, done.stderr
    assert "Traceback" not in done.stderr
    gradient, update = (line.split() for line in done.stdout.splitlines())
    assert (gradient[:2], update[:2]) == (["2", "GRADIENT"], ["2", "UPDATE"])
    # Orange marks what the update leaves behind.
    assert int(update[2]) > int(gradient[2]) + 300
