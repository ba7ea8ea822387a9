import csv
import json
import math
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from gbgui.cli import main
from gbgui.document.position import Position
from gbgui.document.settings import DECLARATIONS
from gbgui.formats.examples import EXAMPLES
from gbgui.formats.saved.document_file import save_document
from gbgui.formats.tables import write_csv

RENT = "sqfeet,rent\n750,1160\n800,1200\n850,1280\n900,1450\n950,2000\n"
RENT_FLAGS = ("--target", "rent", "--stages", "3", "--splits", "1", "--nu", "1")
CLAIMS = 'area,"age, years",years,n,kind\nA,20,1,2,p\nA,30,0.5,1,q\nB,40,2,1,r\nB,50,0,0,p\nC,60,0.5,0,q\n'


@pytest.fixture
def fit(tmp_path, capsys):
    def run(table, *flags, rows=None):
        (tmp_path / "table.csv").write_text(table, encoding="utf-8")
        if rows is not None:
            (tmp_path / "rows.csv").write_text(rows, encoding="utf-8")
            flags = (*flags, "--predict", str(tmp_path / "rows.csv"))
        try:
            status = main(["fit", str(tmp_path / "table.csv"), *flags])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


def predictions(output):
    header, *rows = csv.reader(output.splitlines())
    assert header == ["F", "prediction"]
    return [[float(cell) if cell else None for cell in row] for row in rows]


def test_json_gives_the_published_rent_run(fit):
    status, output, _ = fit(RENT, *RENT_FLAGS, "--json")
    run = json.loads(output)
    assert (status, run["rows"], run["f0"], run["loss0"]) == (0, 5, 1418, pytest.approx(236_440))
    first = run["stages"][0]
    assert (first["gamma"], first["outcome"]) == (pytest.approx(1), "step")
    assert [leaf.pop("conditions")[0]["at_most"] for leaf in first["leaves"]] == [925, None]
    assert first["leaves"] == [
        pytest.approx({"rule": "sqfeet ≤ 925", "rows": 4, "h": -145.5, "gamma": 1, "update": -145.5}),
        pytest.approx({"rule": "sqfeet > 925", "rows": 1, "h": 582, "gamma": 1, "update": 582}),
    ]


def test_a_per_leaf_stage_has_no_gamma_of_its_own(fit):
    stage = json.loads(fit(RENT, *RENT_FLAGS, "--loss", "absolute", "--step", "per-leaf", "--json")[1])[
        "stages"
    ][0]
    assert (stage["gamma"], [leaf["gamma"] for leaf in stage["leaves"]]) == (None, [-100, 170])


def test_text_lists_each_stage_and_leaf(fit):
    lines = [" ".join(line.split()) for line in fit(RENT, *RENT_FLAGS)[1].splitlines()]
    assert "Stage 0: F₀ = 1418, loss = 236,440" in lines
    assert "Stage 1: γ = 1, loss = 24,737.5" in lines
    assert "R₂ 1 582 1 582 sqfeet > 925" in lines


def test_predictions_keep_every_row_in_order(fit):
    output = fit(RENT, *RENT_FLAGS, rows="other,sqfeet\na,2000\nb,825\nc,\nd,826\n")[1]
    scores = [row[0] for row in predictions(output)]
    assert scores == pytest.approx([2000, 1195.416667, 1349.583333, 1349.583333], abs=1e-6)


def test_lines_skipped_in_the_table_are_not_skipped_in_the_new_rows(fit):
    assert len(predictions(fit(RENT, *RENT_FLAGS, "--skip-lines", "2", rows=RENT)[1])) == 5


def test_with_no_feature_every_row_gets_the_constant(fit):
    assert predictions(fit(RENT, *RENT_FLAGS, "--ignore", "sqfeet", rows=RENT)[1]) == [[1418, 1418]] * 5


def test_exposure_picks_poisson_and_scales_the_prediction_but_not_the_score(fit):
    flags = "--target", "n", "--exposure", "years", "--features", "area", "--stages", "0", "--start", "0.5"
    _, output, notes = fit(CLAIMS, *flags, rows="area,years\nA,2\nnew,0\nB,\n")
    assert predictions(output) == [[0.5, pytest.approx(2 * math.exp(0.5))], [0.5, 0], [0.5, None]]
    assert "1 row not fitted: no exposure" in notes


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--splits", "9"], {"depth": None, "splits": 9}),
        (["--splits", "9", "--depth", "2"], {"depth": 2, "splits": 9}),
        (["--binned", "--min-leaf", "2"], {"exact": False, "min_leaf": 2}),
        (["--start=-1e3"], {"start": -1000}),
        (["--loss", "quantile", "--alpha", "0.9"], {"alpha": 0.9}),
        (["--positive", "2"], {"loss": "logistic", "positive": "2"}),
        (["--target", "kind", "--positive", "q"], {"loss": "logistic", "positive": "q"}),
        (["--exposure", "years", "--loss", "tweedie", "--power", "1.2"], {"loss": "tweedie", "power": 1.2}),
    ],
)
def test_flags_reach_the_settings(fit, flags, expected):
    settings = json.loads(fit(CLAIMS, "--target", "n", "--stages", "1", "--json", *flags)[1])["settings"]
    assert {name: settings[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("flags", "features"),
    [
        (["--weight", "years", "--ignore", "kind, area"], ["age, years"]),
        (["--features", "age, years"], ["age, years"]),
        (["--features", 'kind,"age, years"'], ["age, years", "kind"]),
    ],
)
def test_flags_choose_the_features(fit, flags, features):
    assert (
        json.loads(fit(CLAIMS, "--target", "n", "--stages", "0", "--json", *flags)[1])["features"] == features
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "--target. The columns are area, age, years, years, n, kind"),
        (["--target", "Area"], "Did you mean area?"),
        (["--target", "kind", "--loss", "logistic"], "3 classes: p, q, r"),
        (["--target", "n", "--features", "n"], "n is the target"),
        (["--target", "n", "--weight", "n"], "both the target and the weight"),
        (["--target", "n", "--nu", "0"], "--nu: must be a number above 0 and at most 1"),
        (["--target", "n", "--depth", "two"], "--depth: must be a whole number from 1 to 8"),
        (["--target", "n", "--delta", "1"], "Add --loss huber"),
        (["--target", "n", "--loss", "huber", "--step", "newton"], "curvature"),
        (["--target", "n", "--loss", "squared", "--exposure", "years"], "needs a log link"),
        (["--target", "n", "--loss", "gamma"], "Row 4 has n = 0"),
    ],
)
def test_bad_input_exits_with_two_and_the_cause(fit, flags, cause):
    status, output, message = fit(CLAIMS, *flags)
    assert (status, output) == (2, "")
    assert cause in message


def test_a_saved_document_keeps_what_the_flags_leave_unsaid(tmp_path, capsys):
    document = EXAMPLES[0].load()
    save_document(tmp_path / "a.gbgui", replace(document, left_out=document.table.row_ids[:2]), Position())
    assert main(["fit", str(tmp_path / "a.gbgui"), "--stages", "2", "--json"]) == 0
    run = json.loads(capsys.readouterr().out)
    assert (run["rows"], run["settings"]["nu"], len(run["stages"])) == (10, 0.5, 2)


def test_a_mistyped_command_opens_no_window(capsys):
    assert main(["fitt"]) == 2
    assert "no file or command called fitt" in capsys.readouterr().err


def test_fit_needs_no_qt_and_writes_utf8_whatever_the_locale(tmp_path, monkeypatch):
    (tmp_path / "rent.csv").write_text(RENT)
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    code = "import sys; from gbgui.cli import main; sys.exit(main() or 'PySide6' in sys.modules)"
    command = [sys.executable, "-c", code, "fit", tmp_path / "rent.csv", *RENT_FLAGS]
    assert "sqfeet ≤ 925" in subprocess.run(command, capture_output=True, check=True).stdout.decode()


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    assert [name for name in DECLARATIONS if f"`--{name.replace('_', '-')}" not in manual] == []


ONE_TREE = ("--target", "y", "--stages", "1", "--nu", "1")


def test_new_labels_match_across_spelling_and_the_rest_are_counted(fit):
    table = "zip,y\n01,1\n02,5\n10,20\nAb,40\n"
    _, output, notes = fit(table, *ONE_TREE, rows="zip\n1\n2\n10.0\nAB\n7\n7\n")
    assert [row[1] for row in predictions(output)[:4]] == pytest.approx([1, 5, 20, 40])
    assert "zip: 2 rows have a label that the model has not seen (“7”)." in notes
    assert "WARNING" not in notes


def test_a_label_that_could_be_either_of_two_is_unseen(fit):
    notes = fit("c,y\n01,1\n001,5\nab,2\nAB,9\n", *ONE_TREE, rows="c\n1\nAb\n")[2]
    assert "WARNING: rows.csv: c: 2 rows have a label" in notes


def test_new_rows_for_a_table_with_decimal_commas_are_asked_about(fit):
    table, rows = "si;y\n1.000;1,5\n30.000;30,5\n", "si,k\n30.000,a\n"
    status, _, message = fit(table, *ONE_TREE, rows=rows)
    assert status == 2 and "rows.csv: On line 2" in message and "--rows-decimal comma" in message
    for mark, y in (("comma", 30.5), ("point", 1.5)):
        assert predictions(fit(table, *ONE_TREE, "--rows-decimal", mark, rows=rows)[1]) == [[y, y]]


def test_each_flag_offered_for_new_rows_settles_them(fit):
    table, rows = "x,g,y\n1,a,1\n2,b,2\n3,a,4\n", "x,g\n1,a\nfour,b\n"
    offered = [
        line.strip().split("  ")[0].split() for line in fit(table, *ONE_TREE, rows=rows)[2].splitlines()[1:]
    ]
    assert offered == [["--rows-missing=four"], ["--rows-skip-lines", "3"]]
    assert [len(predictions(fit(table, *ONE_TREE, *flag, rows=rows)[1])) for flag in offered] == [2, 1]


def test_a_document_scores_with_all_its_stages_wherever_it_was_saved(tmp_path, capsys):
    document, saved, rows = EXAMPLES[0].load(), tmp_path / "a.gbgui", tmp_path / "rows.csv"
    write_csv(document.table, rows)
    results = []
    for stage in (2, document.settings.stages):
        save_document(saved, document, Position(stage))
        assert main(["fit", str(saved), "--predict", str(rows)]) == 0
        results.append(capsys.readouterr())
    assert results[0] == results[1]


def test_a_step_that_raises_the_loss_is_reported(fit):
    table, flags = "x,y\n1,10\n2,30\n", ("--target", "y", "--loss", "poisson", "--stages", "1")
    _, output, notes = fit(table, *flags, "--step", "fixed")
    assert "(the loss rose)" in output and "above the" in notes
    assert "above the" in fit(table, *flags, "--step", "fixed", "--json")[2]
    assert "rose" not in fit(table, *flags)[1]


@pytest.mark.parametrize(
    ("positive", "other"),
    [("Claim", "No claim"), ("fraud", "not_fraud"), ("Paid", "Unpaid"), ("Active", "Inactive"),
     ("Ja", "Nein"), ("Yes", "No"), ("Normal", "Abnormal"), ("North", "East"), ("claim", "claim-free")],
)  # fmt: skip
def test_the_positive_class_is_not_the_negation(positive, other, fit):
    output = fit(f"x,y\n1,{positive}\n2,{other}\n", *ONE_TREE, "--json")[1]
    assert json.loads(output)["settings"]["positive"] == positive
