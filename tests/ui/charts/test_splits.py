import numpy as np
import pytest

from gbgui.core.fit.run import Run
from gbgui.core.fit.split_search import candidates
from gbgui.document.fitting import prepare
from gbgui.document.rules import split_text
from gbgui.ui.charts.splits.options import Options
from gbgui.ui.charts.splits.view import SplitFigure
from gbgui.ui.plot.marks import Dots, Polyline
from gbgui.ui.widgets.theme import Ink
from tests.documents import document_of


@pytest.fixture
def show(app):
    figure = SplitFigure()
    figure.resize(470, 240)
    figure.show()

    def show(node=0, settings=(), **columns):
        prepared = prepare(document_of({"depth": 1} | dict(settings), **columns))
        run = Run(prepared.problem, prepared.recipe)
        [stage] = run.grow(1)
        figure.show_splits(
            Options(candidates(run.vectors(1), node), prepared.columns, run.recipe), "all rows"
        )
        figure.grab()
        split = stage.terms[0].tree.nodes[node].split
        return figure, split and split_text(split, prepared.columns[split.feature])

    yield show
    figure.hide()
    figure.deleteLater()


def rows(figure):
    items = map(figure.table.topLevelItem, range(figure.table.topLevelItemCount()))
    return [[item.text(column) for column in range(figure.table.columnCount())] for item in items]


def test_a_few_candidates_are_a_table_with_the_winner_and_its_ties(show):
    figure, _ = show(x=[1, 2, 4], band=["<a", "<a", "b"], y=[0, 3, 12])
    assert figure.table.isVisible()
    assert rows(figure) == [
        ["x ≤ 3", "−3.5", "7", "4.5", "73.5", "chosen"],
        ["band is <a", "−3.5", "7", "4.5", "73.5", "tie"],
        ["x ≤ 1.5", "−5", "2.5", "40.5", "37.5", ""],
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


def test_the_second_order_rule_lists_scores_and_a_gain_that_can_be_below_zero(show):
    # r = 2, 2 and 5 from zero, so the node scores 9²/(3 + 3).
    figure, _ = show(settings={"step": "second-order", "l2": 3.0, "start": "zero"}, x=[1, 2, 4], y=[2, 2, 5])
    assert rows(figure) == [["x ≤ 1.5", "1", "9.8", "−2.7", ""], ["x ≤ 3", "3.2", "6.25", "−4.05", ""]]
    assert "would gain −2.7: S is 1 if yes and 9.8 if no, and 13.5 unsplit" in figure.summary.text()


def test_adaboost_lists_weighted_means_of_the_signs(show):
    figure, _ = show(
        settings={"loss": "exponential", "step": "adaboost", "start": "zero"}, x=[1, 1, 1, 2], y=[1, 1, 0, 0]
    )
    assert figure.table.headerItem().text(1) == "mean if yes"
    assert rows(figure) == [["x ≤ 1.5", "0.3333", "−1", "0.6667", "0.3333", "chosen"]]


def test_leaves_say_why_they_are_leaves(show):
    assert "not split" in show(node=1, x=[1, 2, 4], y=[0, 3, 12])[0].summary.text()
    assert "No split is possible" in show(node=2, x=[1, 2, 4], y=[0, 3, 12])[0].summary.text()
