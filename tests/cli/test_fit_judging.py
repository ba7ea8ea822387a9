"""The metrics, the best stage and refused rows in `fit`."""

import json

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk

from tests.cli import test_fit
from tests.cli.test_fit import RENT, RENT_FLAGS, predictions

fit = test_fit.fit

RANDOM = np.random.default_rng(0)
X, W = RANDOM.permutation(60), RANDOM.integers(1, 4, 60)
Y = np.round(X / 20 + RANDOM.normal(size=60), 2)
LATE = np.arange(60) >= 40
TABLE = "x,w,late,y\n" + "".join(
    f"{x},{w},{late:d},{y}\n" for x, w, late, y in zip(X, W, LATE.tolist(), Y, strict=True)
)
FLAGS = ("--target", "y", "--weight", "w", "--features", "x", "--nu", "0.3", "--stages", "12")
HELD = (*FLAGS, "--holdout-where", "late=1")


def scores(fit, *flags):
    return np.array(predictions(fit(TABLE, *flags, rows=TABLE)[1]))[:, 0]


def test_json_has_scikit_learns_metrics_and_the_best_stage(fit):
    record, staged = (
        json.loads(fit(TABLE, *HELD, "--json")[1]),
        [scores(fit, *HELD, "--at", str(m)) for m in range(13)],
    )
    theirs = {"rmse": sk.root_mean_squared_error, "mae": sk.mean_absolute_error, "r2": sk.r2_score}
    for key, rows in (("training", ~LATE), ("held_out", LATE)):
        expected = {
            name: each(Y[rows], staged[-1][rows], sample_weight=W[rows]) for name, each in theirs.items()
        }
        assert record["metrics"][key] == approx(expected)
    best = np.argmin([sk.mean_squared_error(Y[LATE], F[LATE], sample_weight=W[LATE]) for F in staged])
    assert 0 < record["best_stage"] == best < 12
    assert list(scores(fit, *HELD, "--at", "best")) == list(staged[best])
    assert f"Best stage: {best}," in fit(TABLE, *HELD)[1]
    assert "Add --at best" in fit(TABLE, *HELD, rows=TABLE)[2]


def test_without_a_hold_out_the_best_stage_is_cross_validated(fit):
    record = json.loads(fit(TABLE, *FLAGS, "--json")[1])
    assert record["best_stage"] is record["metrics"]["held_out"] is None
    _, output, notes = fit(TABLE, *FLAGS, "--at", "best", rows=TABLE)
    stage = notes.split("Using stage ")[1].split()[0]
    assert "cross-validation" in notes and 0 < int(stage) < 12
    assert output == fit(TABLE, *FLAGS, "--stages", stage, rows=TABLE)[1]


def test_an_explanation_is_of_the_chosen_stage(fit, tmp_path):
    output = fit(RENT, *RENT_FLAGS, "--at", "1", "--explain", str(tmp_path / "table.csv"))[1]
    assert [float(cell) for cell in output.splitlines()[1].split(",")] == approx([1418, -145.5, 1272.5])


def test_the_text_ends_with_the_metrics(fit):
    lines = fit(RENT, *RENT_FLAGS, "--stages", "1")[1].splitlines()
    assert [line.split()[-1] for line in lines[-4:]] == ["training", "99.4736", "74", "0.895375"]


@pytest.mark.parametrize(
    ("at", "rows", "cause"),
    [("4", RENT, "past the last stage"), ("x", RENT, "or best"), ("1", None, "--predict or --explain")],
)
def test_a_bad_stage_is_refused(fit, at, rows, cause):
    status, _, error = fit(RENT, *RENT_FLAGS, "--at", at, rows=rows)
    assert status == 2 and cause in error


def test_rows_that_the_loss_refuses_can_be_left_out(fit):
    table, flags = "x,y\n1,0\n2,2\n3,0\n4,6\n", ("--target", "y", "--loss", "gamma", "--json")
    status, _, error = fit(table, *flags)
    assert status == 2 and "--leave-out-refused" in error
    record = json.loads(fit(table, *flags, "--leave-out-refused")[1])
    assert record["left_out"] == {"left out": 2} and record["f0"] == approx(np.log(4))


def test_a_report_carries_the_metrics(fit, tmp_path, app):
    fit(RENT, *RENT_FLAGS, "--stages", "1", "--report-stages", "0", "--report", str(tmp_path / "out.html"))
    assert "<td>RMSE</td><td>99.47</td>" in (tmp_path / "out.html").read_text(encoding="utf-8")
