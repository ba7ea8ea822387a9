"""The Validate page, worked as a user would, and what other pages say about the best stage."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from pytest import approx
from sklearn import metrics as sk
from sklearn.ensemble import GradientBoostingRegressor

from gbgui.core.fit import validation
from gbgui.document.model_opening import open_model
from gbgui.document.position import Phase, Position
from gbgui.formats.models import read_model
from gbgui.text.digits import show_number
from gbgui.ui.charts.judging import by_stage
from gbgui.ui.export.plot_numbers import picture_table
from gbgui.ui.pages.validate.classes import ConfusionPart, RocPart
from gbgui.ui.pages.validate.numbers import FittedPart
from gbgui.ui.pages.validate.rates import FeatureBandsPart
from gbgui.ui.plot.marks import Dots
from gbgui.ui.session import fitter
from tests import trained_models
from tests.documents import document_of
from tests.driving import change_settings, choose, click, drag, labels, pixel
from tests.trained_models import table_of, unpack, with_roles

RANDOM = np.random.default_rng(3)
X = RANDOM.permutation(120)
NOISY = np.round(X / 40 + RANDOM.normal(size=120), 3)
YES = np.where(NOISY > 1.5, "yes", "no")


@pytest.fixture
def show(window, state, qtbot, monkeypatch):
    """`show(document, stage)` gives the page once all is worked out. Either may be left as it is."""
    monkeypatch.setattr(fitter, "_VALIDATION_DELAY_SECONDS", 0)
    window.show_page("Validate")

    def settled(document=None, stage=None):
        if document:
            state.load(document)
        if stage is not None:
            state.go(Position(stage))
        qtbot.waitUntil(lambda: not state.tasks.running, timeout=120_000)
        return window.pages["Validate"]

    return settled


def metrics(page):
    return {title: values for title, *values in page.metrics.table.lines}


def click_line(table, line):
    click(table.viewport(), table.visualItemRect(table.item(line, 0)).center())


def test_out_of_fold_metrics_are_scikit_learns_and_follow_the_stage(show, state, window):
    page = show(document_of({"stages": 30, "nu": 0.5, "depth": 1}, x=X, y=NOISY), 30)
    predicted = np.empty((30, 120))
    for fold in state.frame.fit.folds._folds:
        rest = np.setdiff1d(np.arange(120), fold.index)
        model = GradientBoostingRegressor(n_estimators=30, learning_rate=0.5, max_depth=1)
        predicted[:, fold.index] = list(
            model.fit(X[rest, None], NOISY[rest]).staged_predict(X[fold.index, None])
        )
    errors = [sk.root_mean_squared_error(NOISY, each) for each in predicted]
    best = 1 + int(np.argmin(errors))
    assert page.by_stage.curves.values["out of fold"][1:] == approx(errors)
    assert metrics(page)["R²"][0] == show_number(sk.r2_score(NOISY, predicted[-1]))
    assert "Stage 30 is past its best" in page.metrics.verdict.text()
    assert "past its best" in window.status.activity.text()

    click(page.metrics.best)
    show()
    assert state.position == Position(best)
    assert metrics(page)["RMSE"][0] == show_number(errors[best - 1])
    assert "past" not in window.status.activity.text()
    worst = np.argsort(-np.abs(NOISY - predicted[best - 1]))[:50]
    assert [line[0] for line in page.worst.table.lines] == [str(row + 1) for row in worst]
    click_line(page.worst.table, 2)
    assert state.selection.row == worst[2]

    state.go(Position(best + 1, Phase.TREE))
    assert metrics(show())["RMSE"][0] == show_number(errors[best - 1])


def test_three_rows_show_their_working_and_say_that_they_are_training_rows(show):
    page = show(document_of({"stages": 1}, x=[1, 2, 3], y=[1, 2, 6]), 0)
    assert "at least 5 rows" in page.metrics.verdict.text()
    assert "Only training rows" in page.metrics.note.text()
    assert "Mean absolute error" in page.metrics.table.item(1, 0).toolTip()
    click_line(page.metrics.table, 1)
    show()
    assert page.working.equation.text().split() == ["MAE", "=", "6", "÷", "3", "=", "2"]
    assert page.working.table.lines == [
        ["1", "1", "3", "2", "1"],
        ["2", "2", "3", "1", "1"],
        ["3", "6", "3", "3", "1"],
        ["Σ", "", "", "6", "3"],
    ]
    assert page.by_stage.title.text() == "MAE by stage"


def test_the_threshold_is_dragged_and_a_cell_selects_its_rows(show, state, window):
    page = show(document_of({"stages": 8, "nu": 0.5, "holdout": 0.4}, x=X, y=YES), 8)
    roc, matrix = page.findChild(RocPart).plots[0], page.findChild(ConfusionPart)
    run = state.frame.run
    held, p = run.held_out, run.loss.prediction(run.ensemble().scores([1.0 * X])[0])
    drag(roc, pixel(roc, *roc.picture.handles[0]), pixel(roc, 0.7, 1))
    threshold = show().choices.threshold
    assert threshold < 0.5 and matrix.slider.value() == round(1000 * threshold)
    for plot, rows in zip(matrix.plots, (held, ~held), strict=True):
        expected = sk.confusion_matrix(YES[rows] == "yes", p[rows] > threshold).ravel()
        assert [int(text.split()[0]) for text in labels(plot)] == list(expected[expected > 0])

    click(matrix.plots[0], pixel(matrix.plots[0], 1, 1))
    false_alarms = np.flatnonzero(held & (YES == "no") & (p > threshold))
    assert sorted(int(line[0]) - 1 for line in show().worst.table.lines) == list(false_alarms)
    window.show_page("Stages")
    sheet = window.data_panel.sheet
    assert list(sheet.rows.rows_at(sheet.data.selected_lines())) == list(false_alarms)


def test_several_classes(show, state):
    kinds = np.array(["a", "b", "c"])[np.digitize(NOISY, [1, 2])]
    page = show(document_of({"stages": 3, "holdout": 0.3}, x=X, y=kinds), 3)
    held, p = state.frame.run.held_out, state.frame.run.loss.prediction(state.frame.latest_scores).T
    assert metrics(page)["AUC"][0] == show_number(sk.roc_auc_score(kinds[held], p[held], multi_class="ovr"))
    assert not page.findChild(ConfusionPart).slider.isVisible()
    state.show_class("c")
    assert show().findChild(RocPart).hint.text() == "c against the rest"


def test_rates_by_a_feature_are_weighted_by_exposure(show):
    columns = {"x": [1, 2, 3, 4], "area": list("AABB"), "e": [1, 3, 0.5, 1.5], "y": [2, 0, 3, 1]}
    part = show(document_of({"loss": "tweedie", "stages": 1}, **columns), 0).findChild(FeatureBandsPart)
    choose(part.feature, "area")
    show()
    expected, actual = (mark.y for mark in part.plots[0].picture.marks if isinstance(mark, Dots))
    assert (list(actual), list(expected)) == (approx([0.5, 2]), approx([1, 1]))


def test_a_large_run_gets_one_fold_and_some_of_the_stages(show, window, monkeypatch):
    monkeypatch.setattr(validation, "ALL_FOLDS_CELLS", 100)
    monkeypatch.setattr(by_stage, "_MOST_SCORES", 100)
    page = show(document_of({"stages": 41, "depth": 1}, x=X, y=NOISY))
    assert "24 rows, a fifth of the table" in page.metrics.note.text()
    assert page.by_stage.curves.stages == [*range(0, 41, 3), 41]
    window.show_page("Stages")
    plot = next(card.body for card in window.cards() if card.title.text() == "Loss by stage")
    assert [key.text for key in plot.picture.legend] == ["training", "one held-out fold"]


def test_cancelled_cross_validation_can_be_started_again(show, state, settle, monkeypatch):
    monkeypatch.setattr(fitter, "_VALIDATION_DELAY_SECONDS", 60)
    state.load(document_of({"stages": 2}, x=X, y=NOISY))
    settle(state)
    state.tasks.cancel(*state.tasks.running)
    page = show()
    assert page.metrics.verdict.text() == "Cross-validation was cancelled."
    monkeypatch.setattr(fitter, "_VALIDATION_DELAY_SECONDS", 0)
    click(page.metrics.retry)
    assert list(show().judged.sets) == ["out of fold", "training"]


def test_a_full_window_card_gives_way_when_the_loss_has_no_use_for_it(show, state, window):
    page = show(document_of({"stages": 2}, x=[1, 2, 3], y=[1, 2, 6]))
    page.findChild(FittedPart).title_double_clicked.emit()
    change_settings(state, loss="poisson")
    show()
    assert window.maximiser.card is None
    assert [part.isVisible() for part in page.parts] == [part.applies for part in page.parts]
    assert page.findChild(FeatureBandsPart).isVisible()


def test_one_click_leaves_out_the_rows_that_a_loss_refuses(show, state, window):
    show(document_of({"loss": "gamma", "stages": 1}, x=[1, 2, 3, 4], y=[0, 2, 0, 6]))
    assert window.refusal_bar.leave_out.text() == "Leave out 2 rows"
    click(window.refusal_bar.leave_out, QPoint(5, 5))
    show()
    assert np.exp(state.frame.run.f0) == approx([4]) and not window.refusal_bar.isVisible()
    state.undo()
    show()
    assert state.frame is None and window.refusal_bar.isVisible()


def test_the_top_bar_is_whole_on_a_small_screen(window, qtbot):
    window.resize(1280, 720)
    qtbot.waitUntil(lambda: window.settings.width() >= window.settings.minimumSizeHint().width())
    assert window.top_bar._open.isVisible() and window.top_bar._examples.isVisible()
    assert window.tabs.geometry().right() < 1280


def test_the_roc_curves_numbers_are_scikit_learns(show, state):
    page = show(document_of({"stages": 2, "holdout": 0.4}, x=X, y=YES), 2)
    held, (p,) = state.frame.run.held_out, state.frame.run.loss.prediction(state.frame.latest_scores)
    rows, _, false, true = picture_table(page.findChild(RocPart).plots[0].picture).columns
    own = rows.values == rows.levels.index("held out")
    expected = sk.roc_curve(YES[held] == "yes", p[held], drop_intermediate=False)[:2]
    assert np.array([false.values[own], true.values[own]])[:, ::-1] == approx(np.array(expected))


AWKWARD = [
    ({}, {"y": [3] * 6}),
    ({"stages": 0}, {"x": [1], "y": [1]}),
    ({"holdout": 0.1}, {"x": [1, 2, 3, 4], "y": ["a", "b", "a", "b"]}),
    ({}, {"x": range(6), "y": [0, 0, 0, 0, 0, 1]}),
    ({"loss": "poisson"}, {"y": [0, 1, 2, 0, 4, 1]}),
    ({"loss": "poisson", "holdout": 0.2}, {"x": [None, 1, 2, 3, 4], "y": [0, 0, 2, 0, 1]}),
    ({"loss": "exponential", "step": "adaboost"}, {"x": range(6), "y": [0, 0, 0, 1, 1, 1]}),
    ({"loss": "gamma", "step": "fixed", "nu": 1.0, "start": -30.0}, {"x": range(6), "y": range(1, 7)}),
    ({}, {"x": range(7), "y": list("aabbbbc")}),
]


def test_awkward_tables_fill_every_card(show, state):
    for settings, columns in AWKWARD:
        show(document_of({"stages": 3} | settings, **columns))
        (page := show(stage=state.last_stage)).grab()
        parts = [part for part in page.parts if part.applies]
        assert all(part.judged is page.judged and part.body is not part.message for part in parts), columns
        assert page.metrics.verdict.text() not in ("", "Cross-validating…"), columns


def test_a_trained_model_is_judged_on_held_out_rows_or_says_that_it_is_not(show, tmp_path):
    cases = unpack(tmp_path)
    path, table = cases / "lightgbm-4.7.0/squared.txt", table_of(cases / "table.csv")
    target, rows, margins = trained_models.expected(path)

    def page_for(hold_out):
        return show(open_model(with_roles(table, hold_out, target=target), read_model(path), "m").document, 4)

    assert "name the rows that it did not train on" in page_for(None).metrics.verdict.text()
    held_out = page_for(("trained", "0")).judged.sets["held out"]
    _, ours, theirs = np.intersect1d(held_out.rows.index, rows, return_indices=True)
    assert len(ours) and held_out.F[0, ours] == approx(margins[3, theirs, 0])
