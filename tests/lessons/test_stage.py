import re
from dataclasses import replace

import numpy as np
import pytest

from gbgui.core.fit.recipe import LeafOverride
from gbgui.core.fit.run import Run
from gbgui.core.losses import LOSSES
from gbgui.core.losses.solvers import Outcome
from gbgui.document.document import Document, Roles
from gbgui.document.fitting import prepare
from gbgui.document.position import Phase, Position
from gbgui.document.settings import Settings, steps_for
from gbgui.document.table import Column, Kind, Table
from gbgui.formats.examples import EXAMPLES
from gbgui.lessons.lab import lab_for_stage, read_lab, why_not_in_lab
from gbgui.lessons.line_search import search_line
from gbgui.lessons.render import as_latex, as_text
from gbgui.lessons.rounding import write_number
from gbgui.lessons.stage import losses, stage_working


class Told:
    def __init__(self, document, stages=1):
        self.document, self.prepared = document, prepare(document)
        self.run = Run(self.prepared.problem, self.prepared.recipe)
        list(self.run.grow(stages))

    def working(self, m, phase=Phase.UPDATE, **choice):
        return stage_working(self.prepared, self.run, Position(m, phase), self.run.vectors(m), **choice)

    def __call__(self, m, phase=Phase.UPDATE, digits=4, **choice):
        return as_text(self.working(m, phase, **choice), digits)

    def with_leaves(self, *values):
        tree = self.run.stages[0].terms[0].tree.signature
        edits = tuple(LeafOverride(1, tree, leaf, h) for leaf, h in enumerate(values))
        return Told(replace(self.document, leaf_edits=edits))


def example(title, stages=1, **settings):
    document = next(each for each in EXAMPLES if each.title.startswith(title)).load()
    return Told(replace(document, settings=replace(document.settings, **settings)), stages)


def table_of(y, x=None, weight=None, exposure=None, stages=1, **settings):
    given = [np.arange(len(y)) if x is None else x, y, weight, exposure]
    columns = [
        Column(id, "xywe"[id], Kind.NUMBER, np.array(v, float)) for id, v in enumerate(given) if v is not None
    ]
    roles = Roles(1, (0,), None if weight is None else 2, None if exposure is None else 3)
    return Told(Document(Table(tuple(columns), np.arange(len(y))), roles, Settings(**settings)), stages)


@pytest.mark.parametrize(
    ("m", "phase", "line"),
    [
        (0, Phase.UPDATE, "dL/dc = −Σ(yᵢ − c) = 0"),
        (0, Phase.UPDATE, "F₀ = Σyᵢ/n = (83 + 55 + 92)/3 ≈ 76.67"),
        (1, Phase.GRADIENT, "g = −∂ℓ/∂F = y − F = r"),
        (1, Phase.GRADIENT, "Row 2: r = y − F₀ ≈ 55 − 76.67 = −21.67"),
        (1, Phase.TREE, "h(R₂) ≈ (6.333 + 15.33)/2 ≈ 10.83"),
        (1, Phase.LINE_SEARCH, "γ* = A/B = 704.2/704.2 = 1"),
        (1, Phase.LINE_SEARCH, "L(γ*) = ½((−4.5)² + 0² + 4.5²) = 20.25"),
        (1, Phase.LINE_SEARCH, "L(0) − L(γ*) ≈ 372.3 − 20.25 ≈ 352.1"),
        (1, Phase.LINE_SEARCH, "(−4.5)×10.83 + 0×(−21.67) + 4.5×10.83 = 0\n"),
        (1, Phase.UPDATE, "Row 2: F₁ ≈ 76.67 + 0.1×(−21.67) ≈ 74.5"),
        (1, Phase.UPDATE, "y − F₁ = 55 − 74.5 = −19.5"),
        (1, Phase.UPDATE, "ν(2 − ν) = 0.1×(2 − 0.1) = 0.19"),
    ],
)
def test_three_weights_are_worked_as_by_hand(m, phase, line):
    assert line in example("Three weights")(m, phase, index=1)


def test_scores_and_predictions_are_told_apart():
    told = example("Six viewers")
    assert "log(4/2) ≈ 0.6931" in told(0)
    assert re.search(r"γ₂ = Σgᵢ/Σpᵢ\(1 − pᵢ\) .* −0.75\n", told(1, Phase.LINE_SEARCH))
    assert "Row 1, log-odds: F₁ ≈ 0.6931 + 0.8×1.5 ≈ 1.893" in told(1)
    assert "Probability: p = 1/(1 + exp(−F)) ≈ 1/(1 + exp(−1.893)) ≈ 0.8691" in told(1)


def test_exposure_enters_the_expected_count_and_not_the_score():
    told = table_of([1, 0, 5], exposure=[2, 4, 6], loss="poisson")
    assert "F₀ = log(Σyᵢ/ΣEᵢ) = log(6/12) ≈ −0.6931" in told(0)
    assert re.search(
        r"Row 3, expected count: μ = E·exp\(F\) ≈ 6×exp\(−0.6931\) ≈ 3\n", told(1, Phase.GRADIENT, index=2)
    )


def test_weights_enter_every_sum():
    told = table_of([1, 2, 6], weight=[3, 1, 2], splits=1, depth=None)
    assert "F₀ = Σwᵢyᵢ/Σwᵢ = (3×1 + 1×2 + 2×6)/6 = 17/6 ≈ 2.833" in told(0)
    assert "A = Σwᵢrᵢhᵢ ≈ 3×(−1.833)×(−1.583) + " in told(1, Phase.LINE_SEARCH)


def test_a_leaf_takes_the_median_under_absolute_error():
    assert "R₂: γ₂ = median(0, 170, 720) = 170" in example("Rent, absolute")(1, Phase.LINE_SEARCH)


@pytest.mark.parametrize("loss", LOSSES)
def test_every_working_passes_a_calculator_and_shows_the_engines_numbers(loss, calculator_check):
    rng = np.random.default_rng(list(LOSSES).index(loss))
    checked = 0
    for number, step in enumerate(steps_for(loss) * 2):
        rows = (7, 8, 30)[number % 3]
        y = (
            np.arange(rows) % 2
            if loss in ("logistic", "exponential")
            else rng.gamma(2, 3, rows).round(2) + 0.01
        )
        y = np.arange(rows) % 3 if loss == "softmax" else y
        extras = {"weight": rng.integers(1, 4, rows), "exposure": rng.uniform(0.5, 2, rows).round(2)}
        if number >= len(steps_for(loss)):
            extras = {"subsample": 0.8, "holdout": 0.2, "start": "zero"} if number % 2 else {}
        told = table_of(y, rng.normal(size=rows), stages=2, loss=loss, step=step, depth=2, nu=0.6, **extras)
        digits, index, stage = int(rng.integers(3, 9)), int(rng.integers(rows)), told.run.stages[1]
        texts = {phase: told(2, phase, digits, index=index) for phase in Phase}
        checked += sum(calculator_check(text, digits) for text in (told(0, digits=digits), *texts.values()))
        vectors = told.run.vectors(2)
        for phase, value in (
            (Phase.GRADIENT, vectors.g[index]),
            (Phase.TREE, stage.terms[0].h[vectors.leaf[index]]),
            (Phase.UPDATE, stage.loss),
        ):
            assert f" {write_number(float(value), digits).text}\n" in texts[phase] or abs(value) < 1e-12
            assert as_latex(told.working(2, phase)).isascii()
        assert f" {write_number(float(round(told.run.f0[0], 14)), digits).text}\n" in told(0, digits=digits)
        if stage.outcome.moves:
            assert f" {write_number(float(vectors.after[index]), digits).text}\n" in texts[Phase.UPDATE]
            assert (
                step == "fixed"
                or write_number(float(stage.terms[0].step.leaf_gamma[0]), digits).text
                in texts[Phase.LINE_SEARCH]
            )
    assert checked > 40


def test_a_changed_leaf_moves_gamma_off_one(calculator_check):
    told = example("Three weights").with_leaves(-10.0, 5.0)
    assert "R₁ was changed by hand to h(R₁) = −10, in place of its mean, −21.67." in told(1, Phase.TREE)
    assert "γ* = A/B = 325/150 ≈ 2.167" in told(1, Phase.LINE_SEARCH)
    assert "γ* is 1" not in told(1)
    assert calculator_check(told(1, Phase.LINE_SEARCH) + told(1))


@pytest.mark.parametrize(
    ("make", "outcome", "words"),
    [
        (lambda: example("Three weights").with_leaves(10.0, -5.0), Outcome.UPHILL, "rejected"),
        (lambda: example("Three weights").with_leaves(0.0, 0.0), Outcome.ZERO_DIRECTION, "No direction"),
        (lambda: table_of([0.1, 0.1, 0.1]), Outcome.ZERO_DIRECTION, "No direction"),
        (lambda: table_of([4], step="per-leaf"), Outcome.ZERO_DIRECTION, "No direction"),
        (
            lambda: table_of([0, 0, 1], loss="logistic", step="line-search"),
            Outcome.CAPPED,
            "Capped: the loss falls for ever",
        ),
        (lambda: example("Six viewers", step="per-leaf"), Outcome.CAPPED, "Capped: R₁ holds one class"),
        (lambda: table_of([0, 0, 0, 5], x=[1, 2, 2, 2], loss="absolute"), Outcome.STALLED, "Stalled"),
        (
            lambda: example("Three weights").with_leaves(-1e200),
            Outcome.DIVERGED,
            "Diverged",
        ),
    ],
)
def test_every_outcome_is_explained(make, outcome, words):
    told = make()
    assert told.run.stages[-1].outcome is outcome
    texts = [told(len(told.run.stages), phase) for phase in Phase]
    assert words in texts[2]
    assert words in texts[3]


def test_a_raised_loss_says_why():
    assert "The loss rose: a fixed step" in table_of([0, 20], loss="poisson", step="fixed", nu=0.5)(1)


@pytest.mark.parametrize("settings", [{}, {"subsample": 0.5}, {"loss": "poisson", "step": "newton"}])
def test_a_large_table_is_told_briefly_from_its_first_and_last_rows(settings):
    rng = np.random.default_rng(0)
    told = table_of(rng.poisson(3, 25_000), rng.normal(size=25_000), depth=4, min_leaf=200, **settings)
    vectors = told.run.vectors(1)
    members = np.flatnonzero((vectors.leaf == 2) & (True if vectors.drawn is None else vectors.drawn))
    line = told(1, Phase.TREE, leaf=2).splitlines()[1]
    terms = re.search(r"[=≈] \((.*)\)/", line)[1].split(" + ")
    assert [term.strip("()") for term in terms if term != "⋯"] == [
        write_number(float(vectors.g[index]), 4).text for index in (*members[:3], members[-1])
    ]
    assert all(len(told(1, phase)) < 3000 for phase in Phase)
    assert ("drawn for this stage" in told(1, Phase.TREE)) == ("subsample" in settings)


def test_a_stage_opens_in_the_lab_with_the_same_search():
    plain = example("Three weights")
    assert lab_for_stage(plain.run, 1).r == "19/3, -65/3, 46/3"
    for told, m in ((plain, 1), (plain.with_leaves(-10.0, 5.0), 1), (example("Twelve", 3, subsample=0.5), 3)):
        case, stage = read_lab(lab_for_stage(told.run, m)), told.run.stages[m - 1]
        search = search_line(case.r, case.h, case.nu)
        assert [search.A, search.B, search.gamma] == pytest.approx(
            [stage.terms[0].A, stage.terms[0].B, stage.terms[0].step.gamma], rel=1e-8
        )
    assert "squared error" in why_not_in_lab(example("Six viewers").run, 1)


@pytest.mark.parametrize("step", ["auto", "line-search"])
def test_a_kinked_loss_with_no_lesson_of_its_own_is_not_taught_as_newtons_method(monkeypatch, step):
    monkeypatch.delitem(losses._LESSONS, "absolute")
    told = example("Rent, absolute", step=step)
    for text in (told(0), told(1, Phase.LINE_SEARCH)):
        assert "kink" in text and "Newton" not in text and "Check" not in text
