"""`--holdout-where`, and the best scales that `fit` prints."""

import json
from dataclasses import replace

import pytest

from gbgui.cli import main
from gbgui.document.document import HeldOutWhere, with_holdout_where
from gbgui.document.position import Position
from gbgui.formats.saved.document_file import load_document, save_document
from tests.documents import document_of

TABLE = """part,year,day,a=b,one,x,y
train,2025,2025-01-01,p,1,1,0
train,2025,2025-01-02,p,1,1,2
train,2025,2025-01-03,p,1,2,8
train,2025,2025-01-04,p,1,2,10
test,2026,2026-01-01,,1,1,3
test,2026,2026-01-01,,1,2,7
"""


@pytest.fixture
def fit(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(TABLE)

    def run(*flags, file="t.csv"):
        code = main(["fit", str(tmp_path / file), "--target", "y", "--stages", "2", "--nu", "0.5", *flags])
        out, err = capsys.readouterr()
        return json.loads(out) if code == 0 else err

    return run


@pytest.mark.parametrize("where", ["part=test", "year = 2026.0", "day=2026-01-01", "a=b="])
def test_the_named_rows_are_held_out(fit, where):
    record = fit("--json", "--features", "x", "--holdout-where", where)
    assert (record["rows"], record["held_out_rows"], record["f0"]) == (4, 2, 5)
    scales = [stage[key] for stage in record["stages"] for key in ("best_scale", "held_out_best_scale")]
    assert scales == pytest.approx([2, 1, 2, 0])


def test_the_column_is_no_feature(fit):
    record = fit("--json", "--holdout-where", "part=test")
    assert "part" not in record["features"] and record["holdout_where"] == {"column": "part", "value": "test"}


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (
            ["part=tset"],
            "No row in use has part = tset, so none would be held out. The column holds test, train",
        ),
        (["year=soon"], "No row in use has year = soon"),
        (["one=1"], "Every row in use has one = 1"),
        (["prat=test"], "Did you mean part?"),
        (["part"], "takes a column and a value"),
        (["y=3"], "y is the target"),
        (["part=test", "--features", "x,part"], "part names the held-out rows"),
        (["part=test", "--holdout", "0.2"], "Drop one"),
    ],
)
def test_a_bad_condition_is_refused_by_name(fit, flags, words):
    assert words in fit("--holdout-where", *flags)


def test_a_document_keeps_the_condition(fit, tmp_path):
    document = document_of(part=list("aabbb"), x=range(5), y=[1, 2, 4, 8, 3])
    document = replace(document, roles=with_holdout_where(document.roles, HeldOutWhere(0, "a")))
    save_document(tmp_path / "d.gbgui", document, Position())
    assert load_document(tmp_path / "d.gbgui")[0].roles == document.roles
    assert fit("--json", file="d.gbgui")["held_out_rows"] == 2
    assert fit("--json", "--holdout", "0.2", file="d.gbgui")["held_out_rows"] == 1


def test_a_report_names_the_rows_and_draws_their_curve(app, fit, tmp_path):
    flags = "--target", "y", "--features", "x", "--holdout-where", "part=test", "--stages", "1"
    assert main(["fit", str(tmp_path / "t.csv"), *flags, "--report", str(tmp_path / "r.html")]) == 0
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "Rows with part = test are held out." in page and "The step on held-out rows" in page
