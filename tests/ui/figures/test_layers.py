"""What a plot keeps between paints never shows a state that has passed."""

import numpy as np
from PySide6.QtGui import QAction, QImage, QPainter

from gbgui.document.edits import SetCell
from gbgui.ui.figures.plot import Plot
from gbgui.ui.panels.fit import FitPanel
from tests.driving import change_settings, choose, example

_NO_CHILDREN = Plot.RenderFlag.DrawWindowBackground


def painted(plot, paint):
    image = QImage(plot.size(), QImage.Format.Format_RGB32)
    paint(image)
    return np.array(image.constBits()).astype(int)


def afresh(plot):
    def paint(image):
        twin = Plot("twin")
        twin.resize(plot.size())
        twin.show_picture(plot.picture)
        twin._set_spans(plot.view.x, plot.view.y)
        with QPainter(image) as painter:
            twin.paint_on(painter)

    return painted(plot, paint)


def test_kept_pixels_follow_every_change(window, state, settle):
    target = state.document.roles.target
    changes = [
        window.stepping.next_stage.trigger,
        window.stepping.step.trigger,
        lambda: state.apply(SetCell(0, target, 300.0)),
        lambda: change_settings(state, nu=0.3),
        lambda: change_settings(state, holdout=0.25),
        lambda: choose(window.findChild(FitPanel).way, "fitted against"),
        window.findChild(QAction, "dark").trigger,
        window.findChild(QAction, "larger_text").trigger,
        lambda: window.resize(1300, 760),
        lambda: state.load(example("Rent, squared")),
    ]
    for change in changes:
        change()
        settle(state)
        plots = [plot for plot in window.findChildren(Plot) if plot.isVisible()]
        assert len(plots) >= 3
        for plot in plots:
            # The first paint is direct, the second fills the layers, and the third reads them.
            for _ in range(3):
                shown = painted(plot, lambda image, plot=plot: plot.render(image, renderFlags=_NO_CHILDREN))
                assert np.abs(shown - afresh(plot)).max() <= 2
