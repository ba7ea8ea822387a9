"""Make the README's screenshots from the real window, and its animation as the window exports one."""

import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost
from PIL import Image
from PySide6.QtCore import QSettings, QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from gbgui.core.fit.best_scales import best_scales
from gbgui.document.document import Document, HeldOutWhere, with_holdout_where
from gbgui.document.model_opening import open_model
from gbgui.document.position import Position
from gbgui.document.scenes import scene_of
from gbgui.document.table import Column, Kind
from gbgui.formats.examples import EXAMPLES
from gbgui.formats.models import model_from_object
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


def trained_on_claims() -> Document:
    """XGBoost's defaults on the simulated claim rates, with every fourth policy held out."""
    document = next(example for example in EXAMPLES if example.title == "Claims with exposure").load()
    columns = {column.name: column for column in document.table.columns}
    is_test = np.arange(len(document.table)) % 4 == 3
    split = Column(len(columns), "split", Kind.CATEGORY, is_test * 1.0, ("train", "test"))
    table = replace(document.table, columns=(*columns.values(), split))
    roles = with_holdout_where(document.roles, HeldOutWhere(split.id, "test"))
    rows = pd.DataFrame({name: column.values[~is_test] for name, column in columns.items()})
    rows["area"] = pd.Categorical.from_codes(rows["area"].astype(int), pd.Index(columns["area"].levels))
    years, claims = rows.pop("years"), rows.pop("claims")
    training = xgboost.DMatrix(rows, claims / years, weight=years, enable_categorical=True)
    trained = model_from_object(xgboost.train({"objective": "count:poisson"}, training, 40))
    return open_model(replace(document, table=table, roles=roles), trained, "claims.json").document


def picture_trained_model(window: MainWindow) -> None:
    """At the first stage whose held-out rows ask for no step."""
    window.files.replace(trained_on_claims(), "Simulated claims")
    photograph(window)
    assert window.state.frame is not None
    scales = enumerate(best_scales(window.state.frame.run), 1)
    window.state.go(Position(next(stage for stage, best in scales if (best.held_out or 0) < 0)))
    photograph(window).save(PICTURES / "trained-model.png", optimize=True)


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
    picture_trained_model(window)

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
