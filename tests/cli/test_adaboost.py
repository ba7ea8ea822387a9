"""AdaBoost's endings in `fit`."""

import pytest

from gbgui.cli import main


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("1,-1 2,-1 3,1 4,1", "Stage 10. A perfect tree"),
        ("1,-1 1,1 2,-1 2,1", "Stage 1. No better than chance"),
    ],
)
def test_an_ending_is_named_and_is_no_divergence(app, tmp_path, capsys, rows, words):
    (tmp_path / "t.csv").write_text("\n".join(["x,y", *rows.split()]))
    assert main(["fit", str(tmp_path / "t.csv"), "--target", "y", "--step", "adaboost"]) == 0
    notes = capsys.readouterr().err
    assert words in notes and "diverged" not in notes
    report = tmp_path / "r.html"
    assert main(["fit", str(tmp_path / "t.csv"), "--target=y", "--step=adaboost", f"--report={report}"]) == 0
    assert words in report.read_text(encoding="utf-8")
