import io
import json
import shlex

import numpy as np
import pytest

from gbgui.cli import main
from tests.trained_models import expected, unpack


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return unpack(tmp_path_factory.mktemp("models"))


@pytest.fixture
def fit(cases, capsys):
    def run(table, model, *flags):
        target = expected(cases / model)[0]
        status = main(["fit", str(cases / table), "--model", str(cases / model), "--target", target, *flags])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def check(cases, fit):
    def predicts(table, model, *flags, stages=6):
        status, out, err = fit(
            table, model, *flags, "--stages", str(stages), "--predict", str(cases / "table.csv")
        )
        assert status == 0, err
        _, rows, margins = expected(cases / model)
        F = np.loadtxt(io.StringIO(out), delimiter=",", skiprows=1, usecols=range(margins.shape[2]), ndmin=2)
        np.testing.assert_allclose(F[rows], margins[stages - 1], rtol=1e-6, atol=1e-6)

    return predicts


@pytest.mark.parametrize(
    "model",
    [
        "xgboost-3.4.1/catrev.ubj",
        "lightgbm-4.7.0/cat.txt",
        "spark-4.3.0/logistic",
        "xgboost-3.4.1/forest.json",
    ],
)
def test_predictions_beside_a_sample_are_the_librarys(check, model):
    check("sample.csv", model, stages=4)


def test_a_guess_stands_when_the_covers_bear_it_out(check):
    check("trained.csv", "xgboost-1.7.6/cat.json")
    check("trained.csv", "lightgbm-4.7.0/numpy.txt", "--ignore", "species,island,colony,exposure,claims,male")


@pytest.mark.parametrize(
    ("model", "cause"), [("xgboost-1.7.6/catrev.json", "colony"), ("xgboost-3.4.1/missing0.json", "tags")]
)
def test_covers_that_differ_are_asked_about_with_the_flags_that_mend_them(fit, check, model, cause):
    status, out, err = fit("trained.csv", model)
    assert (status, out) == (2, "") and cause in err.partition(", the rows")[0]
    check("trained.csv", model, *shlex.split(err.partition("They do with: ")[2]))


@pytest.mark.parametrize(
    ("table", "model", "flags", "message"),
    [
        ("sample.csv", "xgboost-1.7.6/cat.json", "", "--levels colony="),
        ("table.csv", "xgboost-1.7.6/catrev.json", "", "--levels"),
        ("table.csv", "xgboost-3.4.1/missing0.json", "", "--zero-is-missing"),
        ("trained.csv", "lightgbm-4.7.0/numpy.txt", "", "--features"),
        (
            "trained.csv",
            "lightgbm-4.7.0/numpy.txt",
            "--features 'bill_depth,bill length,flipper,tags'",
            "Column_",
        ),
        ("trained.csv", "xgboost-3.4.1/logistic.json", "--match flipper=mass", "splits on flipper"),
        ("trained.csv", "lightgbm-4.7.0/cat.txt", "--match colony=species", "none of the labels"),
        ("trained.csv", "lightgbm-4.7.0/cat.txt", "--target flipper", "--match"),
        ("trained.csv", "lightgbm-4.7.0/softmax.txt", "--target colony", "--classes"),
        ("trained.csv", "lightgbm-4.7.0/cat.txt", "--depth 2", "--depth is for fitting"),
        ("trained.csv", "lightgbm-4.7.0/cat.txt", "--nu 0.2", "--learning-rate"),
        ("trained.csv", "lightgbm-4.7.0/cat.txt", "--stages 7", "has 6 stages"),
        ("trained.csv", "lightgbm-4.7.0/cat.txt", "--exposure exposure", "log link"),
    ],
)
def test_questions_and_refusals_name_their_flag(fit, table, model, flags, message):
    status, out, err = fit(table, model, *shlex.split(flags))
    assert (status, out) == (2, "") and message in err


def test_h_is_the_leaves_over_the_learning_rate(fit):
    _, out, err = fit("trained.csv", "xgboost-3.4.1/squared.json", "--json")
    assert "does not record its learning rate" in err
    unknown = json.loads(out)
    known = json.loads(
        fit("trained.csv", "xgboost-3.4.1/squared.json", "--json", "--learning-rate", "0.3")[1]
    )
    assert (unknown["settings"]["nu"], known["settings"]["nu"]) == (1, 0.3)
    assert (unknown["model"]["learning_rate"], known["model"]["library"]) == (None, "XGBoost")
    shrunk, whole = (run["stages"][0]["leaves"][0] for run in (unknown, known))
    assert shrunk["h"] == shrunk["update"] == whole["update"] == pytest.approx(0.3 * whole["h"])
    assert whole["gamma"] == 1 and whole["rule"] == "flipper < 197 and bill_depth < 17.3"


def test_an_exposure_takes_the_place_of_xgboosts_start_only_if_it_was_an_offset(fit):
    flags = "trained.csv", "xgboost-3.4.1/exposure.json", "--json", "--exposure", "exposure"
    assert json.loads(fit(*flags)[1])["f0"] == 0
    assert json.loads(fit(*flags, "--exposure-as", "weight", "--trust-match")[1])["f0"] == pytest.approx(
        np.log(1.6315789)
    )


def test_contradictory_splits_leave_an_empty_leaf(fit):
    leaves = json.loads(fit("trained.csv", "catboost-1.2.10/onehot.pool.json", "--json")[1])["stages"][0][
        "leaves"
    ]
    assert [leaf["rows"] for leaf in leaves] == [143, 110, 0, 15, 66, 8, 0, 0]
    assert leaves[2]["rule"] == "no rows"
