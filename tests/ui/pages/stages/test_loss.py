from functools import partial

import numpy as np
import pytest
from sklearn import metrics

from gbgui.text.digits import equation
from gbgui.ui.pages.stages.panels.loss_panel import LossPanel
from tests.documents import document_of
from tests.driving import change_settings, click, labels


@pytest.fixture
def panel(state):
    panel = LossPanel(state)
    panel.resize(500, 300)
    panel.show()
    yield panel
    panel.hide()
    panel.deleteLater()


@pytest.fixture
def change(state, settle):
    def apply(**settings):
        change_settings(state, **settings)
        settle(state)

    return apply


def legend(panel):
    return [key.text for key in panel.plot.picture.legend]


def huber(y, predicted, sample_weight):
    r = np.abs(y - predicted)
    return np.average(np.where(r <= 1, r**2 / 2, r - 0.5), weights=sample_weight)


def exponential(y, p, sample_weight):
    return np.average(np.sqrt(np.where(y, (1 - p) / p, p / (1 - p))), weights=sample_weight)


MEANS = {
    "squared": ("½ {}MSE", metrics.mean_squared_error),
    "absolute": ("{}MAE", metrics.mean_absolute_error),
    "quantile": ("{}mean pinball loss", metrics.mean_pinball_loss),
    "huber": ("{}mean Huber loss", huber),
    "logistic": ("{}log loss", metrics.log_loss),
    "exponential": ("{}mean exponential loss", exponential),
    "poisson": ("½ {}mean deviance", metrics.mean_poisson_deviance),
    "gamma": ("½ {}mean deviance", metrics.mean_gamma_deviance),
    "tweedie": ("½ {}mean deviance", partial(metrics.mean_tweedie_deviance, power=1.5)),
}


@pytest.mark.parametrize("w", [None, [1, 3, 2, 1, 5, 2]])
@pytest.mark.parametrize("loss", MEANS)
def test_the_mean_loss_is_what_its_name_says(panel, state, settle, loss, w):
    y = np.array([0, 1, 0, 0, 1, 1] if loss in ("logistic", "exponential") else [1, 4, 2, 8, 5, 7])
    columns = {"x": [1, 1, 2, 2, 3, 3], "y": y} | ({"w": w} if w else {})
    state.load(document_of({"loss": loss, "stages": 2, "delta": 1.0}, **columns))
    settle(state)
    click(panel.pin)
    name, metric = MEANS[loss]
    name = name.format("weighted " if w else "")
    predicted = state.frame.run.loss.prediction(state.frame.vectors.after)
    expected = metric(y, predicted, sample_weight=w) * (0.5 if "½" in name else 1)
    assert panel.curves.training[1] == pytest.approx(expected)
    assert panel.plot.picture.y.label == ("L/Σw" if w else name)
    assert labels(panel.plot)[0] == equation(f"{'L/Σw' if w else 'L/n'} = {name}", expected)


def test_an_exposure_weights_the_mean_deviance_under_tweedie_loss(panel, state, settle):
    y, e = np.array([0, 4, 2, 8, 0, 7]), np.array([0.2, 1, 0.5, 2, 0.1, 1])
    state.load(document_of({"loss": "tweedie", "stages": 2}, x=[1, 1, 2, 2, 3, 3], y=y, e=e))
    settle(state)
    click(panel.pin)
    deviance = metrics.mean_tweedie_deviance(
        y, e * np.exp(state.frame.vectors.after), sample_weight=e**0.5, power=1.5
    )
    assert labels(panel.plot)[0] == equation("L/Σw = ½ weighted mean deviance", deviance / 2)


def test_the_legend_names_the_current_run_beside_the_pinned_ones(panel, change):
    click(panel.pin)
    assert legend(panel) == ["now", "pinned"]
    change(nu=0.1)
    assert legend(panel) == ["now: ν = 0.1", "pinned: ν = 0.5"]
    click(panel.pin)
    change(min_leaf=2)
    assert legend(panel) == [
        "now: ν = 0.1, rows per leaf 2",
        "pinned: ν = 0.5, rows per leaf auto",
        "pinned: ν = 0.1, rows per leaf auto",
    ]


@pytest.mark.parametrize(("other", "cause"), [({"loss": "absolute"}, "loss"), ({"holdout": 0.3}, "hold-out")])
def test_a_pin_waits_while_something_else_is_measured(panel, state, settle, change, other, cause):
    click(panel.pin)
    change(**other)
    assert "pinned" not in " ".join(legend(panel))
    assert panel.plot.picture.caption == f"Hidden: 1 pinned run with another {cause}."
    state.undo()
    settle(state)
    assert (legend(panel), panel.plot.picture.caption) == (["now", "pinned"], "")


def test_a_fourth_pin_replaces_the_oldest_aloud_and_can_be_undone(panel, state, change):
    notices = []
    state.noticed.connect(notices.append)
    for nu in (0.1, 0.2, 0.2, 0.3, 0.4):
        assert notices == []
        change(nu=nu)
        click(panel.pin)
    assert legend(panel)[1:] == ["pinned: ν = 0.2", "pinned: ν = 0.3", "pinned: ν = 0.4"]
    assert "oldest pinned run" in notices[0].text
    state.undo()
    assert legend(panel)[1:] == ["pinned: ν = 0.1", "pinned: ν = 0.2", "pinned: ν = 0.3"]


def test_unpin_takes_the_runs_on_show_before_the_hidden_ones_and_refits_nothing(panel, state, change):
    click(panel.pin)
    change(loss="absolute")
    frame = state.frame
    click(panel.pin)
    click(panel.unpin)
    assert [pin.settings.loss for pin in state.document.pins] == ["squared"]
    click(panel.unpin)
    assert (state.document.pins, panel.unpin.isVisible(), state.frame) == ((), False, frame)


def test_pin_stays_under_the_pointer(panel, qtbot):
    place = panel.pin.mapTo(panel, panel.pin.rect().center())
    click(panel.pin)
    qtbot.waitUntil(lambda: panel.unpin.isVisible() and panel.childAt(place) is panel.pin)
