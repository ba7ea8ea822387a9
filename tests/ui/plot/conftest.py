import pytest

from gbgui.ui.plot.plot import Plot


@pytest.fixture
def plot(app):
    """A plot that pans and zooms, on screen at 480 × 320."""
    plot = Plot("test", zoomable=True)
    plot.resize(480, 320)
    plot.show()
    yield plot
    plot.hide()
    plot.deleteLater()
