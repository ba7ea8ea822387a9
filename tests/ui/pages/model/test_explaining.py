"""Why this prediction, and what the features do, as a user finds them on the Model page."""

import csv
import math

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu

from gbgui.document.position import Position
from gbgui.formats.report import ReportTable
from gbgui.ui.export.images import Drawing
from gbgui.ui.export.report_content import run_report
from gbgui.ui.pages.model.page import ModelPage
from gbgui.ui.plot.marks import Polyline
from gbgui.ui.widgets.controls import Choice
from tests.documents import document_of
from tests.driving import choose, click, labels, pixel
from tests.reading_plots import texts, ticks

ONE_TREE = {"depth": 2, "stages": 1, "nu": 1.0}
SYMPTOMS = {"fever": ["no", "no", "yes", "yes"], "cough": [0, 1, 0, 1], "y": [0, 10, 0, 90]}


@pytest.fixture
def load(window, state, settle):
    def load(settings, row=None, **columns):
        state.load(document_of(settings, **columns), Position(settings["stages"]))
        window.show_page("Model")
        settle(state)
        state.select(row=row)
        settle(state)
        return window.findChild(ModelPage)

    return load


@pytest.fixture
def open_tab(state, settle):
    def open_tab(card, title):
        click(next(tab for tab in card.way.buttons if tab.text() == title))
        settle(state)

    return open_tab


@pytest.fixture
def command(window, state, settle):
    def command(card, text):
        menu = QMenu(window)
        window.exports.fill_card_menu(menu, card)
        next(action for action in menu.actions() if action.text().startswith(text)).trigger()
        settle(state)
        return [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]

    return command


def lines(plot):
    written = labels(plot)
    return list(zip(written[1::2], written[::2], strict=True))


def test_the_waterfall_by_feature_gives_the_published_values_and_follows_the_stage(
    load, open_tab, state, settle
):
    page = load(ONE_TREE, row=3, **SYMPTOMS)
    open_tab(page.waterfall, "by feature")
    plot = page.waterfall.by_feature
    assert lines(plot) == [("base", "25"), ("cough: 1", "+35"), ("fever: yes", "+30"), ("F₁", "90")]
    assert set(labels(plot)) <= set(texts(plot))
    state.go(Position(0))
    settle(state)
    assert lines(plot) == [("base", "25"), ("fever: yes", "0"), ("cough: 1", "0"), ("F₀", "25")]


def test_a_rate_is_a_base_rate_times_factors(load, open_tab):
    settings = ONE_TREE | {"loss": "poisson", "step": "per-leaf"}
    page = load(settings, row=3, a=[0, 0, 1, 1], b=[0, 1, 0, 1], e=[2] * 4, y=[2, 8, 18, 72])
    open_tab(page.waterfall, "by feature")
    plot = page.waterfall.by_feature
    assert lines(plot) == [("base rate", "6"), ("a: 1", "× 3"), ("b: 1", "× 2"), ("rate", "36")]
    assert plot.picture.caption == "× exposure 2 gives 72 expected."
    marked = ticks(plot, "x")
    assert len(marked) > 2
    for text, at in marked.items():
        assert at == pytest.approx(plot.view.pixel(math.log(float(text)), 0)[0], abs=2)


def test_two_classes_are_read_as_a_probability(load, open_tab):
    page = load({"stages": 3}, row=0, a=[1, 2, 3, 4, 5, 6], b=[1, 2, 1, 2, 1, 2], y=[0, 1, 0, 1, 1, 1])
    open_tab(page.waterfall, "by feature")
    first, *_, last_step, result = lines(page.waterfall.by_feature)
    assert first[0] == "base probability" and result == ("probability", page.result.value.text())
    assert float(last_step[1].split("→")[1]) == pytest.approx(page.trace.prediction, abs=1e-3)


def test_features_beyond_the_room_are_summed_on_screen_and_all_listed_in_the_numbers(load, open_tab, command):
    random = np.random.default_rng(0)
    columns = {f"x{n}": random.random(60).round(3) for n in range(25)}
    page = load({"stages": 20}, row=0, **columns, y=sum(columns.values()))
    open_tab(page.waterfall, "by feature")
    shown = lines(page.waterfall.by_feature)
    assert shown[-2][0] == f"{25 - (len(shown) - 3)} other features"
    assert sum(float(amount.replace("−", "-")) for _, amount in shown[:-1]) == pytest.approx(
        page.trace.score, abs=0.01
    )
    _, *rows = command(page.waterfall, "Copy the numbers")
    assert len(rows) == 26 and sum(float(row[2]) for row in rows) == pytest.approx(page.trace.score)


def test_a_dot_of_the_beeswarm_selects_its_row_and_its_feature(load, open_tab, command, state, settle):
    page = load(ONE_TREE, **SYMPTOMS)
    card = page.effects.influence_card
    open_tab(card, "rows")
    assert list(ticks(card.swarm, "y")) == ["fever", "cough"]
    click(card.swarm, pixel(card.swarm, 30, 0))
    settle(state)
    assert state.selection.row == 3 and page.effects.feature.currentText() == "fever"
    header, *rows = command(card, "Copy the numbers")
    assert header == ["row", "cough", "Shapley value of cough", "fever", "Shapley value of fever"]
    assert rows[3][3] == "yes" and [float(rows[3][k]) for k in (0, 2, 4)] == pytest.approx([4, 35, 30])


def test_a_click_on_the_strongest_pair_splits_the_dependence(load, open_tab, command, state, settle):
    day, hour, noise = (
        each.ravel() for each in np.meshgrid(["rest", "work"], range(6), [1, 2], indexing="ij")
    )
    page = load(
        ONE_TREE | {"depth": 4}, noise=noise, day=day, hour=hour, y=8 * (day == "work") * (hour > 2) + noise
    )
    card = page.effects.influence_card
    open_tab(card, "pairs")
    assert [card.pairs.item(place).text() for place in range(card.pairs.count())] == ["day × hour"]
    click(card.pairs.viewport(), card.pairs.visualItemRect(card.pairs.item(0)).center())
    settle(state)
    assert (page.effects.feature.currentText(), page.effects.detail.currentText()) == ("hour", "by day")
    header, *rows = command(page.effects.dependence_card, "Copy the numbers")
    assert header == ["hour, above", "hour, at most", "mean score", "day = rest", "day = work"]
    assert np.array(rows, float)[:, 2:] == pytest.approx(np.array([[1.5, 1.5, 1.5], [5.5, 1.5, 9.5]]))


def test_stumps_have_no_pairs_and_one_feature_has_no_tabs(load, open_tab):
    page = load({"depth": 1, "stages": 4}, **SYMPTOMS)
    card = page.effects.influence_card
    open_tab(card, "pairs")
    assert card.message.isVisible() and "only add up" in card.message.text()
    load(ONE_TREE, x=[1, 2, 4], y=[3, 1, 7])
    assert card.shares.isVisible()
    assert not any(each.isVisible() for each in (card.way, page.waterfall.way, page.effects.detail))


def test_single_rows_curves_average_to_the_dependence(load, command, state, settle):
    page = load(ONE_TREE, **SYMPTOMS)
    choose(page.effects.feature, "cough")
    choose(page.effects.detail, "with single rows")
    settle(state)
    header, *rows = command(page.effects.dependence_card, "Copy the numbers")
    assert header[3:] == ["row 1", "row 2", "row 3", "row 4"]
    assert np.array(rows, float)[:, 2:].tolist() == [[0] * 5, [50, 10, 10, 90, 90]]
    assert sum(isinstance(mark, Polyline) for mark in page.effects.plot.picture.marks) == 2


def test_dependence_is_framed_on_the_bulk_until_the_whole_range_is_chosen(load, state, settle):
    x = np.append(np.arange(199) % 10, 5000)
    page = load(ONE_TREE, x=x, y=np.minimum(x, 5))
    axis = page.effects.plot.picture.x
    assert axis.span[1] < 10 and axis.label == "x, without the outer 0.5%"
    choose(page.effects.detail, "over its whole range")
    settle(state)
    assert page.effects.plot.picture.x.span[1] > 5000


def test_a_users_text_stays_text_in_the_numbers(load, command, monkeypatch, tmp_path):
    page = load(ONE_TREE, **{"=A1": ["=1+1", "=1+1", "@b", "@b"], "y": [1, 1, 5, 5]})
    expected = [["'=A1", "mean score"], ["'=1+1", "1"], ["'@b", "5"]]
    assert command(page.effects.dependence_card, "Copy the numbers") == expected
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "out.csv"), ""))
    command(page.effects.dependence_card, "Save the numbers")
    assert list(csv.reader((tmp_path / "out.csv").read_text().splitlines())) == expected


def test_a_report_carries_the_explanation(load, state):
    load(ONE_TREE, **SYMPTOMS)
    blocks = list(run_report(state.frame.fit, [], 1, 4, lambda share: None))
    titles = [block.title for block in blocks if isinstance(block, Drawing)]
    assert titles[-3:] == ["Row 1, by feature", "Shapley values, row by row", "Partial dependence"]
    assert [block.rows for block in blocks if isinstance(block, ReportTable)][-2][1] == [
        "fever",
        "cough",
        "20",
    ]


def test_every_answer_follows_the_class_on_show(window, load, open_tab, command, state, settle):
    page = load({"stages": 2}, row=0, u=[1, 2, 3, 4, 5, 6], v=[1, 2, 1, 2, 1, 2], y=list("aabbcb"))
    open_tab(page.waterfall, "by feature")
    open_tab(page.effects.influence_card, "rows")
    chooser = next(
        each for each in window.findChildren(Choice) if each.isVisible() and each.currentText() == "a"
    )
    scores = state.frame.run.ensemble(2).scores([np.ones(1), np.ones(1)])[:, 0]
    for name, score in zip("abc", scores, strict=True):
        choose(chooser, name)
        settle(state)
        _, base, *by_feature = command(page.waterfall, "Copy the numbers")
        first_row = command(page.effects.influence_card, "Copy the numbers")[1]
        assert float(by_feature[-1][3]) == pytest.approx(score)
        assert float(base[2]) + float(first_row[2]) + float(first_row[4]) == pytest.approx(score)
