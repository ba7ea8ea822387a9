import subprocess
import sys

# The real application, with a compile that never ends.
DRIVER = """
import sys, threading
from pathlib import Path
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication
from gbgui.cli import main
from gbgui.core.kernels import warm_up
from gbgui.ui.files import recovery

QSettings.setDefaultFormat(QSettings.IniFormat)
QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, sys.argv[1])
recovery.recovery_folder = lambda: Path(sys.argv[1], "recovery")
warm_up._lock.acquire()

def drive():
    window = next(each for each in QApplication.topLevelWidgets() if hasattr(each, "stepping"))
    cells = window.data_panel.sheet.data.model()
    if cells.rowCount() < 5000:
        return QTimer.singleShot(50, drive)
    window.grab()
    print(cells.index(4999, 0).data(), window.state.frame, flush=True)
    window.close()

run = QApplication.exec
QApplication.exec = lambda app: (QTimer.singleShot(0, drive), run())[1]
sys.exit(main([sys.argv[2], "--target", "y"]))
"""


def test_while_the_kernels_compile_a_large_table_shows_and_the_user_can_quit(tmp_path, pytestconfig):
    table = tmp_path / "large.csv"
    table.write_text("x,y\n" + "".join(f"{row % 700},{row % 13}\n" for row in range(5000)))
    command = [sys.executable, "-c", DRIVER, tmp_path, table]
    printed = subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True, timeout=120)
    assert printed.split() == ["99", "None"]
    assert "[layout]" in (tmp_path / "gbgui" / "gbgui.ini").read_text()
