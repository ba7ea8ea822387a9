import csv
import io
import json

import numpy as np
import pandas as pd
import pytest

from gbgui.cli import main


@pytest.fixture
def fit(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(table, flags, rows=None):
        (tmp_path / "table.csv").write_text(table, encoding="utf-8")
        (tmp_path / "rows.csv").write_text(rows or table, encoding="utf-8")
        assert main(["fit", "table.csv", "--target", "y", *flags.split()]) == 0
        return capsys.readouterr().out

    return run


def frame(text):
    return pd.read_csv(io.StringIO(text))


def test_fever_and_cough_share_the_published_credit(fit):
    """Model B of Lundberg, Erion and Lee's figure 1: 80 for both together, and 10 more for a cough."""
    table = "fever,cough,y\n0,0,0\n0,1,10\n1,0,0\n1,1,90\n"
    found = frame(fit(table, "--features fever,cough --stages 1 --nu 1 --explain rows.csv"))
    assert list(found) == ["base", "fever", "cough", "F"]
    assert found.iloc[3].tolist() == pytest.approx([25, 30, 35, 90])


def test_rows_need_no_exposure_and_may_have_gaps_and_new_levels(fit):
    table = "area,age,years,y\nA,20,1,2\nA,30,0.5,1\nB,40,2,1\nB,50,1,0\nC,60,0.5,0\nC,25,1,3\n"
    flags = "--loss poisson --exposure years --stages 5"
    found = frame(fit(table, f"{flags} --explain rows.csv", "age,area\n,A\n33,Z\n"))
    scored = frame(fit(table, f"{flags} --predict rows.csv", "age,area,years\n,A,1\n33,Z,2\n"))
    assert (
        found.F.tolist() == scored.F.tolist() == pytest.approx((found.base + found.area + found.age).tolist())
    )


@pytest.mark.parametrize("labels", [["b", "a", "c"], [7, 3, 10]])
def test_each_row_has_a_line_for_each_class(fit, labels):
    table = "u,v,y\n" + "".join(f"{n % 5},{n % 4},{labels[n % 3]}\n" for n in range(12))
    found = frame(fit(table, "--loss softmax --stages 3 --explain rows.csv"))
    scored = frame(fit(table, "--loss softmax --stages 3 --predict rows.csv"))
    assert list(found) == ["class", "base", "u", "v", "F"] and found["class"].tolist() == sorted(labels) * 12
    expected = np.ravel(scored[[f"F:{label}" for label in sorted(labels)]])
    assert found.F.tolist() == expected.tolist() == pytest.approx((found.base + found.u + found.v).tolist())


def test_names_stay_apart_and_stay_text(fit):
    table = "F,base,=1+1,y\n1,5,2,3\n2,3,9,1\n3,4,1,7\n"
    header = next(csv.reader(fit(table, "--features F,base,=1+1 --explain rows.csv").splitlines()))
    assert header == ["base", "F 2", "base 2", "'=1+1", "F"]


def test_with_no_features_the_base_is_all(fit):
    assert fit("x,y\n1,2\n2,6\n", "--features= --explain rows.csv") == "base,F\n4,4\n4,4\n"


def test_json_gives_each_features_share_of_the_gain(fit):
    table = "a,b,y\n0,0,0\n0,1,1\n1,0,3\n1,1,4\n"
    found = json.loads(fit(table, "--features a,b --stages 1 --json"))
    assert found["influence"] == pytest.approx({"a": 0.9, "b": 0.1})
