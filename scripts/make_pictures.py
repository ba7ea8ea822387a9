"""Make the README's screenshot from the real window, and its animation as the window exports one."""

import os
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSettings, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from gbgui.document.position import Position
from gbgui.document.scenes import scene_of
from gbgui.formats.examples import EXAMPLES
from gbgui.ui.export.options import Style
from gbgui.ui.session.state import State
from gbgui.ui.shell.app import make_application
from gbgui.ui.shell.handouts.animation import positions_of, write_animation
from gbgui.ui.shell.handouts.studio import opened_studio
from gbgui.ui.shell.window import PAGES, MainWindow
from gbgui.ui.typeset.view import WorkingView

PICTURES = Path(__file__).parent.parent / "assets" / "pictures"


def photograph(window: MainWindow) -> Image.Image:
    working = window.findChild(WorkingView)
    while window.state.tasks.running or working is None or working.sheet is None:
        QApplication.processEvents()
        time.sleep(0.01)
    QApplication.processEvents()
    image = window.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return Image.frombytes("RGBA", (image.width(), image.height()), bytes(image.constBits())).convert("RGB")


def main() -> None:
    app = make_application()
    state = State(EXAMPLES[0].load(), app)
    window = MainWindow(state)
    window.status.advise(EXAMPLES[0])
    window.resize(1440, 900)
    window.show()
    state.go(Position(2))
    state.select(row=7)
    PICTURES.mkdir(exist_ok=True)
    photograph(window).save(PICTURES / "window.png", optimize=True)

    curve = next(example for example in EXAMPLES if example.title == "A curve in one feature").load()
    positions = positions_of(curve, range(3), by_phase=True) + positions_of(
        curve, range(3, 17), by_phase=False
    )
    style, path = Style(QSize(1280, 720)), PICTURES / "stepping.gif"
    with opened_studio(curve, PAGES, {}) as studio:
        write_animation(studio, curve, scene_of(curve), positions, style, path, lambda share: None)
    window.close()
    state.tasks.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as private:
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": private}
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, private)
        main()
