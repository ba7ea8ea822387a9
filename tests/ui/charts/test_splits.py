import numpy as np
import pytest

from gbgui.core.fit.run import Run
from gbgui.core.fit.split_search import candidates
from gbgui.document.fitting import prepare
from gbgui.document.rules import split_text
from gbgui.ui.charts.splits.view import SplitFigure
from gbgui.ui.plot.marks import Dots, Polyline
from gbgui.ui.widgets.theme import Ink
from tests.documents import document_of


@pytest.fixture
def show(app):
    figure = SplitFigure()
    figure.resize(470, 240)
    figure.show()

    def show(node=0, depth=1, **columns):
        prepared = prepare(document_of({"depth": depth}, **columns))
        run = Run(prepared.problem, prepared.recipe)
        [stage] = run.grow(1)
        figure.show_splits(candidates(run.vectors(1), node), prepared.columns, "all rows")
        figure.grab()
        split = stage.terms[0].tree.nodes[node].split
        return figure, split and split_text(split, prepared.columns[split.feature])

    yield show
    figure.hide()
    figure.deleteLater()


def rows(figure):
    items = map(figure.table.topLevelItem, range(figure.table.topLevelItemCount()))
    return [[item.text(column) for column in range(5)] for item in items]


def test_a_few_candidates_are_a_table_with_the_winner_and_its_ties(show):
    figure, _ = show(x=[1, 2, 4], band=["<a", "<a", "b"], y=[0, 3, 12])
    assert figure.table.isVisible()
    assert rows(figure) == [
        ["x ≤ 3", "−3.5", "7", "4.5", "chosen"],
        ["band is <a", "−3.5", "7", "4.5", "tie"],
        ["x ≤ 1.5", "−5", "2.5", "40.5", ""],
    ]
    assert "from 78 to 4.5" in figure.summary.text() and "ties with 1 other" in figure.summary.text()


def test_many_are_a_plot_whose_lowest_point_is_the_trees_split(show):
    rng = np.random.default_rng(1)
    x = rng.random(3000)
    figure, question = show(noise=rng.random(3000), x=x, y=(x > 0.3) + rng.normal(size=3000))
    figure.plot.clicked.emit(0.1, 0.0)
    marks = figure.plot.picture.marks
    [winner] = [mark for mark in marks if isinstance(mark, Dots) and mark.ink is Ink.ACCENT]
    [curve] = [mark for mark in marks if isinstance(mark, Polyline) and len(mark.x)]
    assert figure.features.currentText() == "x" and question in [getattr(mark, "text", "") for mark in marks]
    assert (winner.x, winner.y) == (curve.x[curve.y.argmin()], curve.y.min())


@pytest.mark.parametrize("x", [[1, 2, 4, None, None], [3, 3, 3, None, None], ["a", "b", "a", None, None]])
def test_missing_values_are_worded_as_in_the_tree(show, x):
    figure, question = show(x=x, z=[1, 2, 1, 2, 1], y=[1, 2, 1, 9, 9])
    assert rows(figure)[0][0] == question
    figure.plot.clicked.emit(0.0, 0.0)
    figure.tabs.buttons[0].click()
    figure.grab()
    assert figure.plot.picture.x.label.count("x") == 1


def test_leaves_say_why_they_are_leaves(show):
    assert "not split" in show(node=1, x=[1, 2, 4], y=[0, 3, 12])[0].summary.text()
    assert "No split is possible" in show(node=2, x=[1, 2, 4], y=[0, 3, 12])[0].summary.text()
