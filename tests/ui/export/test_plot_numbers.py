"""Any picture's numbers, read from its marks."""

import numpy as np
import pytest

from gbgui.document.position import Position
from gbgui.ui.export.plot_numbers import picture_table
from gbgui.ui.pages.stages.panels.fit_panel import FitPanel
from gbgui.ui.plot.plot import Plot
from gbgui.ui.shell.window import PAGES
from tests.documents import cells, document_of
from tests.driving import choose
from tests.reading_plots import writing


class Numbers:
    def __init__(self, plot):
        self.table = picture_table(plot.picture)

    def of(self, series):
        names, *columns = cells(self).values()
        return sorted(line for name, *line in zip(names, *columns, strict=True) if name.startswith(series))


@pytest.fixture
def fit(window, state, settle):
    def fit(**columns):
        state.load(document_of({"depth": 2, "stages": 1, "nu": 1.0}, **columns), Position(1))
        settle(state)
        return window.findChild(FitPanel)

    return fit


@pytest.mark.parametrize(
    "x", [["a", "b", None, "b"], ["2020-01-05", "2021-03-04", None, "2022-02-02"], [1, 2, None, 7]]
)
def test_points_are_the_tables_values_without_their_spreading(fit, x):
    found = Numbers(fit(x=x, y=[3, 5, 8, 13]).plot).of("observed")
    gap = "missing" if x[0] == "a" else ""
    assert found == sorted([str(value or gap), y] for value, y in zip(x, ["3", "5", "8", "13"], strict=True))


def test_a_cloud_of_counts_gives_every_row_back(fit):
    x = np.arange(2100) % 3
    found = Numbers(fit(x=x, y=np.arange(2100) % 7).plot).of("observed")
    assert found == sorted([str(n % 3), str(n % 7)] for n in range(2100))


def test_the_map_has_a_numbered_colour_scale_and_gives_its_cells(fit):
    panel = fit(a=[0, 0, 1, 1], b=[0, 1, 0, 1], y=[100, 200, 300, 500])
    choose(panel.way, "model over")
    assert [line[-1] for line in Numbers(panel.plot).of("cell")] == ["100", "200", "300", "500"]
    above = {
        text: box.center().x()
        for text, box in writing(panel.plot)
        if box.bottom() < panel.plot.view.area.top()
    }
    assert np.diff([above[text] for text in ("200", "300", "400")]) == pytest.approx([140 / 4] * 2, abs=1.5)


def test_every_plot_on_every_page_has_numbers(window, state, settle):
    state.go(Position(3))
    seen = 0
    for page in PAGES:
        window.show_page(page)
        settle(state)
        for plot in (each for each in window.findChildren(Plot) if each.isVisible()):
            table, seen = picture_table(plot.picture), seen + 1
            assert len(table) > 1 and len(table.columns) > 1, plot.accessibleName()
    assert seen > 8
