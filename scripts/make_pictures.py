"""Make the README's screenshot and animation from the real window."""

import os
import tempfile
import time
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from gbgui.document.position import Position
from gbgui.formats.examples import EXAMPLES
from gbgui.ui.session.state import State
from gbgui.ui.shell.app import make_application
from gbgui.ui.shell.window import MainWindow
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

    curve = next(example for example in EXAMPLES if example.title == "A curve in one feature")
    window.files.replace(curve.load(), curve.title)
    window.resize(1280, 720)
    state.go(Position(0))
    frames, delays = [photograph(window)], [1200]
    for command, delay in [(window.stepping.step, 1100)] * 8 + [(window.stepping.next_stage, 300)] * 14:
        command.trigger()
        frames.append(photograph(window))
        delays.append(delay)
    # One palette for all, or the still parts would flicker.
    palette = frames[8].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        PICTURES / "stepping.gif", save_all=True, append_images=rest, duration=[*delays[:-1], 2500], loop=0
    )
    window.close()
    state.tasks.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as private:
        os.environ |= {"QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": private}
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, private)
        main()
