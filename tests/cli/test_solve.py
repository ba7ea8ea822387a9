import json
from pathlib import Path

import pytest

from gbgui.cli import main

CASES = json.loads((Path(__file__).parents[1] / "lessons" / "line_searches.json").read_text())


def solve(capsys, *arguments):
    assert main(["solve", *arguments]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("case", CASES)
def test_the_published_line_searches(capsys, case):
    for direction in {"h", "leaves"} & set(case):
        lists = [f"--{name}={','.join(map(str, case[name]))}" for name in ("r", direction)]
        found = json.loads(solve(capsys, *lists, "--nu", str(case.get("nu", 1)), "--json"))
        expected = {name: value for name, value in case.items() if name not in ("r", "leaves")}
        assert {name: found[name] for name in expected} == expected
        assert found["outcome"] == "step"
        assert f" = {case['gamma']}\n" in next(
            line for line in solve(capsys, *lists).splitlines(True) if line.startswith("  γ* = ")
        )


@pytest.mark.parametrize(("h", "gamma", "outcome"), [("0,0", None, "zero-direction"), ("-1,0", -3, "uphill")])
def test_a_rejected_direction_leaves_the_loss(capsys, h, gamma, outcome):
    found = json.loads(solve(capsys, "--r=3,4", f"--h={h}", "--json"))
    assert (found["gamma"], found["outcome"], found["loss_after"]) == (gamma, outcome, 12.5)


def test_digits_latex_and_mistakes(capsys):
    assert "γ* = A/B = 1/3 ≈ 0.333333\n" in solve(capsys, "--r=1,0,0", "--h=1,1,1", "--digits=6")
    assert r"\frac{8}{5} = 1.6" in solve(capsys, "--r=3,-1,2", "--h=2,0,1", "--latex")
    assert "Σrᵢ/Σhᵢ = 4/3 ≈ 1.333" in solve(capsys, "--r=3,-1,2", "--h=2,0,1", "--mistakes")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--r=1,2", "--h=1"], "r has 2 entries and h has 1"),
        (["--r=1,x", "--h=1,2"], "Entry 2 of r"),
        (["--r=1", "--h="], "h is empty"),
        (["--r=1", "--leaves="], "The leaf list is empty"),
        (["--r=1", "--h=1", "--nu=0"], "above 0 and at most 1"),
        (["--r=1", "--h=1", "--nu=nan"], "not a number"),
    ],
)
def test_bad_input_is_named(capsys, arguments, message):
    assert main(["solve", *arguments]) == 2
    assert message in capsys.readouterr().err
