import csv
import math
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import partial_dependence

from gbgui.core.losses import LOSSES
from gbgui.document.document import HeldOutWhere, with_holdout_where
from gbgui.document.edits import DeleteRows, ReplaceColumn
from gbgui.document.position import Phase, Position
from gbgui.text.digits import show_number
from gbgui.ui.pages.model.form import MOST_FIELDS
from gbgui.ui.pages.model.page import ModelPage
from gbgui.ui.plot.marks import Box
from gbgui.ui.widgets.theme import Ink
from tests.documents import document_of
from tests.driving import change_settings, choose, pixels

STUMP = {"depth": 1, "stages": 1, "nu": 1.0}


@pytest.fixture
def page(state, settle):
    page = ModelPage(state)
    page.resize(1280, 610)
    page.show()
    settle(state)
    yield page
    page.hide()
    page.deleteLater()


@pytest.fixture
def load(page, state, settle):
    def load(settings, **columns):
        state.load(document_of(settings, **columns), Position(settings["stages"]))
        settle(state)

    return load


@pytest.fixture
def enter(qtbot, page, state, settle):
    def enter(name, text):
        [column] = [column for column in state.document.table.columns if column.name == name]
        field = page.form.fields[column.id]
        field.selectAll()
        qtbot.keyClick(field, Qt.Key.Key_Delete)
        qtbot.keyClicks(field, text)
        settle(state)

    return enter


def test_the_waterfall_runs_from_f0_to_the_engines_score_for_the_selected_row(page, state, settle):
    state.go(Position(7))
    state.select(row=7)
    settle(state)
    bars = [
        mark.y
        for mark in page.waterfall.by_stage.picture.marks
        if isinstance(mark, Box) and mark.ink is Ink.AFTER
    ]
    run = state.frame.run
    assert [before for before, _ in bars] == [run.vectors(m).after[7] for m in range(7)]
    assert [after for _, after in bars] == [run.vectors(m).after[7] for m in range(1, 8)]
    assert page.result.value.text() == show_number(state.frame.vectors.after[7])
    assert list(page.trace.leaves) == [run.vectors(m).leaf[7] for m in range(1, 8)]


def test_a_number_too_long_for_its_field_is_shown_rounded_and_kept_whole(page, load):
    load(STUMP, x=[1.2345678901234567e-25, 1], y=[0, 1])
    field = next(iter(page.form.fields.values()))
    field.setFixedWidth(80)
    assert float(field.text()) == 1.2345678901234567e-25
    shown, matches = pixels(field), []
    for rounded in ("1.23e-25", "1.235e-25"):
        field.setText(rounded)
        field.setCursorPosition(0)
        matches.append(np.array_equal(shown, pixels(field)))
    assert any(matches)


def test_an_unfinished_stage_is_not_part_of_the_model(page, state, settle):
    state.go(Position(1, Phase.TREE))
    settle(state)
    assert page.result.value.text() == show_number(state.frame.run.f0[0])
    assert page.effects.influence_card.message.isVisible() and page.path.message.isVisible()


def test_a_value_on_the_threshold_goes_left_and_a_blank_follows_the_heavier_side(page, load, enter):
    load(STUMP, x=[1, 2, 4, 5, 7], y=[10, 10, 20, 20, 20])
    for text, prediction, reason in (
        ("3", "10", "Yes: it is 3, on the threshold"),
        ("3.001", "20", "No: it is 3.001"),
        ("", "20", "heavier"),
    ):
        enter("x", text)
        assert page.result.value.text() == prediction and reason in page.path.answers.text()


def test_a_rounded_threshold_never_contradicts_the_new_row(page, load, enter):
    load(STUMP, x=[1, 1.00000123, 2.00024691, 3], y=[10, 10, 20, 20])
    assert page.path.diagram.drawing.boxes[0].heading == "x ≤ 1.5"
    enter("x", "1.5001")
    assert page.result.value.text() == "10"
    assert page.path.diagram.drawing.boxes[0].heading == "x ≤ 1.5001"


def test_an_unseen_level_follows_the_heavier_side(page, load, enter):
    load(STUMP, band=["<15", "<15", "<15", "R&D", "R&D"], y=[5, 5, 5, 9, 9])
    enter("band", "R&D")
    assert page.result.value.text() == "9"
    enter("band", "R")
    assert (
        page.result.value.text() == "5" and "it is R, which this node never saw" in page.path.answers.text()
    )


def test_a_bad_entry_is_named_and_gives_no_number(page, enter):
    enter("age", "4x")
    assert page.result.value.text() == "—" and "4x" in page.result.details.text()
    enter("age", "49")
    assert page.trace.values[0] == 49 and "observed" not in page.result.details.text()


@pytest.mark.parametrize("loss", LOSSES)
def test_every_loss_shows_its_score_and_its_prediction_apart(page, load, enter, state, loss):
    link = LOSSES[loss].link
    y = [0, 1, 0, 1, 1, 1] if link.gives_probability else [1, 2, 1, 5, 7, 4]
    load({"loss": loss, "stages": 5, "depth": 1}, x=[3, 1, 2, 9, 7, 8], e=[2, 1, 1, 0.5, 1, 3], y=y)
    F = state.frame.vectors.after[0]
    odds = math.exp(2 * F if loss == "exponential" else F)
    expected = {"F": F, "p": odds / (1 + odds), "μ": 2 * math.exp(F)}[link.symbol]
    if loss == "softmax":
        expected = odds / np.exp(state.frame.vectors.all_after[:, 0]).sum()
        assert (
            page.result.value.text() == ("0" if expected > 0.5 else "1")
            and f"0: p ≈ {show_number(expected)}" in page.result.details.text()
        )
        assert show_number(F) in page.working.text() and show_number(expected) in page.working.text()
        return
    assert page.result.value.text() == show_number(expected) and show_number(expected) in page.working.text()
    assert show_number(F) in page.result.details.text()
    if link.takes_exposure:
        for text, shown in (
            ("0.25", show_number(expected / 8)),
            ("0", "0"),
            ("", "needs an exposure"),
            ("-1", "—"),
        ):
            enter("e", text)
            assert page.result.value.text() == shown


def test_influence_and_dependence_are_scikit_learns(page, load, qtbot, state, settle):
    rng = np.random.default_rng(5)
    X = rng.integers(0, 4096, (300, 3)) / 4096
    y = X[:, 0] + 3 * X[:, 1] * X[:, 2] ** 2 + rng.normal(0, 0.1, 300)
    load({"stages": 15, "min_leaf": 20}, a=X[:, 0], b=X[:, 1], c=X[:, 2], y=y)
    peer = GradientBoostingRegressor(n_estimators=15, min_samples_leaf=20).fit(X, y)
    shares, order = page.effects.influence_card.shares, np.argsort(-peer.feature_importances_)
    shown = [
        (item.text(), item.data(Qt.ItemDataRole.AccessibleDescriptionRole))
        for item in map(shares.item, range(3))
    ]
    assert shown == [("abc"[feature], f"{peer.feature_importances_[feature]:.1%}") for feature in order]
    qtbot.keyClick(shares, Qt.Key.Key_Down)
    settle(state)
    found, feature = page.effects.dependence, int(order[1])
    grid = {feature: (found.edges[1:] + found.edges[:-1]) / 2}
    brute = partial_dependence(peer, X, [feature], custom_values=grid, method="brute")["average"][0]
    assert found.scores[0] == pytest.approx(brute, abs=1e-9)
    assert page.effects.feature.currentText() == "abc"[feature]


def test_a_click_on_a_tree_shows_it_and_can_open_its_stage(page, load, qtbot, state):
    load({"stages": 1000, "depth": 1, "nu": 0.01}, x=[1, 2, 4, 5, 7], y=[10, 13, 20, 17, 29])
    assert "⋯" in page.working.text() and page.path.title.text().endswith("₁₀₀₀")
    tile = page.strip.visualRect(page.strip.model().index(997))
    qtbot.mouseClick(page.strip.viewport(), Qt.MouseButton.LeftButton, pos=tile.center())
    assert page.path.title.text().endswith("₉₉₇") and state.position.stage == 1000
    with qtbot.waitSignal(state.page_requested) as request:
        page.path.opener.click()
    assert (request.args, state.position) == (["Stages"], Position(997))


def test_the_page_outlives_its_row_and_its_table(page, state, settle):
    page.form.start.setValue(12)
    assert state.selection.row == 11
    state.apply(DeleteRows(np.arange(3, 12)))
    settle(state)
    assert page.form.start.value() == 3 and page.trace.score == state.frame.vectors.after[2]
    state.apply(DeleteRows(np.arange(3)))
    settle(state)
    assert not page.result.isVisible() and "no rows" in page.path.message.text()


def test_a_feature_beyond_the_fields_on_show_is_found_by_name(page, load, qtbot):
    load(STUMP, **{f"x{n}": [n, 2.5, 0.5] for n in range(MOST_FIELDS + 5)}, y=[1, 2, 4])
    qtbot.keyClicks(page.form.search, "X44")
    assert [field.text() for field in page.form.fields.values()] == ["44"]


@pytest.fixture
def score(page, load, state, settle, tmp_path, monkeypatch):
    load(STUMP, x=[1, 2, 4, 5, 7000], y=[10, 10, 20, 20, 20])
    source, target = tmp_path / "new.csv", tmp_path / "out.csv"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(source), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))

    def score(text):
        source.write_text(text)
        page.score_button.click()
        settle(state)
        return list(csv.reader(target.read_text().splitlines())) if target.exists() else None

    return score


def test_a_file_is_scored_beside_its_own_columns(score):
    assert score("F,x\na,3\nb,\nc,3.5\n") == [
        ["F", "x", "F 2", "prediction"],
        ["a", "3", "10", "10"],
        ["b", "", "20", "20"],
        ["c", "3.5", "20", "20"],
    ]


def test_an_ambiguous_file_is_asked_about(score, monkeypatch):
    predictions = set()
    for choice in (0, 1):
        monkeypatch.setattr(
            QInputDialog, "getItem", lambda *given, choice=choice, **_: (given[3][choice], True)
        )
        predictions.add(score("name\tx\na\t1,250\nb\t2,500\n")[1][-1])
    assert predictions == {"10", "20"}


def test_columns_that_the_model_does_not_use_have_no_say(score, load, state, settle):
    load(STUMP, x=[1.125, 2.5, 800.5, 900.5], y=[1, 1, 9, 9])
    state.apply(ReplaceColumn(replace(state.document.table.columns[0], decimal=".")))
    settle(state)
    assert score("x;y;day\n1.250;1,5;01/02/2021\n")[1] == ["1.25", "1.5", "'01/02/2021", "1", "1"]


def test_a_file_without_the_features_is_refused_by_name(score, page):
    assert score("a,b\n1,2\n3,4\n") is None
    box = page.findChild(QMessageBox)
    assert "no column called x" in box.text()
    box.close()


def test_a_page_that_was_hidden_during_a_refit_keeps_what_was_typed(page, state, settle, enter):
    enter("age", "70")
    page.hide()
    state.apply(DeleteRows(np.array([5])))
    settle(state)
    assert page.trace is None
    page.show()
    settle(state)
    assert page.trace.run is state.frame.run and page.trace.values[0] == 70 and page.result.isVisible()


def test_dependence_stays_on_the_leading_feature_as_stages_are_added(page, state, settle):
    for stage in (2, 3, 4):
        state.go(Position(stage))
        settle(state)
        shares = page.effects.influence_card.shares
        assert shares.currentRow() == 0 and page.effects.dependence.scale.column.name == shares.item(0).text()


def test_a_stage_that_did_not_move_adds_zero(page, load):
    load({"depth": 2, "nu": 0.9, "stages": 100}, x=range(5), y=[2, 3, 7, 8, 15])
    text = page.working.text()
    assert "h₂(x) + ⋯ + 0\n" in text
    assert "took no step, and so added 0." in text


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("0.7295264952072861", "Yes: it is about 0.72953."),
        ("1.500000123456", "No: it is about 1.5000001."),
        ("1.234567", "Yes: it is 1.234567."),
    ],
)
def test_a_long_value_is_rounded_but_stays_on_its_side(page, load, enter, typed, answer):
    load(STUMP, x=[1, 2], y=[1, 5])
    enter("x", typed)
    assert page.trace.answers(1) == [f"x ≤ 1.5?  {answer}"]


def test_scoring_rows_whose_labels_are_all_new_says_so(score, load, page):
    load(STUMP, c=["a", "a", "b"], y=[1, 1, 5])
    assert score("c,k\nA,1\nB,2\n")[2] == ["B", "2", "5", "5"]
    assert page.findChild(QMessageBox) is None
    score("c,k\np,1\nq,2\n")
    assert "c: 2 rows have a label that the model has not seen" in page.findChild(QMessageBox).text()
    page.findChild(QMessageBox).close()


def test_a_file_is_scored_with_the_whole_model_unless_the_stages_on_show_are_chosen(
    score, load, page, state, settle
):
    load({"stages": 3, "nu": 0.5, "depth": 1}, x=[1, 2], y=[0, 16])
    assert not page.scoring.extent.isVisible()
    state.go(Position(1))
    settle(state)
    assert score("x,k\n2,a\n")[1][-1] == "15"
    choose(page.scoring.extent, "with the 1 stage on show")
    assert score("x,k\n2,a\n")[1][-1] == "12"


def test_a_file_is_scored_at_the_best_stage(score, load, page, state, settle):
    # F passes the held-out 12 on its way from 8 to 16.
    load({"stages": 3, "nu": 0.5, "depth": 1}, x=[1, 2, 2], k=["a", "a", "b"], y=[0, 16, 12])
    roles = with_holdout_where(state.document.roles, HeldOutWhere(1, "b"))
    state.load(replace(state.document, roles=roles))
    settle(state)
    choose(page.scoring.extent, "at the best stage, 1")
    assert score("x,k\n2,a\n")[1][-1] == "12"


def test_scoring_during_a_refit_uses_the_new_model(score, load, state):
    load({"stages": 1, "nu": 1.0, "depth": 1}, x=[1, 2], y=[0, 16])
    change_settings(state, stages=2, nu=0.5)
    assert score("x,k\n2,a\n")[1][-1] == "14"


def test_scoring_says_whose_probability_it_wrote(score, load, state):
    load(STUMP, x=[1, 2, 3, 4], y=["churned", "churned", "retained", "retained"])
    notices = []
    state.noticed.connect(notices.append)
    assert float(score("x,k\n4,a\n")[1][-1]) > 0.5
    assert "the probability that y is retained" in notices[-1].text
