import random
from fractions import Fraction

import pytest

from gbgui.core.losses.solvers import Outcome
from gbgui.lessons.line_search import leaf_means, search_line
from gbgui.lessons.line_search_steps import line_search_working
from gbgui.lessons.mistakes import common_mistakes, mistakes_working
from gbgui.lessons.render import as_latex, as_text


def exact(*values):
    return [Fraction(value) for value in values]


def told(r, h, nu=1, leaves=None):
    return as_text(line_search_working(exact(*r), exact(*h), Fraction(nu), leaves))


def mistakes(r, h, nu=1, leaves=None):
    return {m.key: m for m in common_mistakes(exact(*r), exact(*h), Fraction(nu), leaves)}


def test_the_textbook_search_is_worked_term_by_term():
    text = told((3, -1, 2), (2, 0, 1))
    for line in (
        "A = Σrᵢhᵢ = 3×2 + (−1)×0 + 2×1 = 8",
        "B = Σhᵢ² = 2² + 0² + 1² = 5",
        "γ* = A/B = 8/5 = 1.6",
        "L(γ) = 7 − 8γ + 2.5γ²",
        "r − γ*h = (3, −1, 2) − 1.6(2, 0, 1) = (−1/5, −1, 2/5) = (−0.2, −1, 0.4)",
        "L(γ*) = ½((−0.2)² + (−1)² + 0.4²) = 3/5 = 0.6",
        "L(0) − L(γ*) = 7 − 0.6 = 32/5 = 6.4",
        "A²/(2B) = 8²/(2×5) = 32/5 = 6.4",
        "Σ(rᵢ − γ*hᵢ)hᵢ = (−0.2)×2 + (−1)×0 + 0.4×1 = 0",
        "∇L·h = −Σrᵢhᵢ = −A = −8",
    ):
        assert line in text


@pytest.mark.parametrize(
    ("h", "outcome", "words"),
    [
        ((0, 0), Outcome.ZERO_DIRECTION, "γ* = A/B is undefined"),
        ((-1, 0), Outcome.UPHILL, "Uphill: A < 0"),
        ((2, -1), Outcome.UPHILL, "A = 0, so h is at right angles"),
    ],
)
def test_a_rejected_direction_is_explained_and_moves_nothing(h, outcome, words):
    search = search_line(exact(1, 2), exact(*h))
    assert (search.outcome, search.step, search.loss_after) == (outcome, 0, Fraction(5, 2))
    assert words in told((1, 2), h)


def test_a_constant_direction_needs_only_the_sum():
    assert "only Σr matters" in told((5, -1, 3, 1), (2, 2, 2, 2))
    assert "only Σr matters" not in told((5, -1, 3, 1), (2, 2, 2, 1))


def test_random_workings_are_true_as_shown(calculator_check):
    rng = random.Random(2)
    checked = 0
    for _ in range(60):
        count, digits = rng.choice((1, 2, 3, 5, 8, 9, 30)), rng.randint(2, 10)
        r, h = (
            [Fraction(rng.randint(-99, 99), rng.choice((1, 1, 3, 7, 100))) for _ in range(count)]
            for _ in "rh"
        )
        leaves = [rng.choice("ab") for _ in r] if rng.random() < 0.3 else None
        h, nu = leaf_means(r, leaves) if leaves else h, Fraction(rng.randint(1, 10), 10)
        if rng.random() < 0.5:
            r, h, nu = [float(value) for value in r], [float(value) for value in h], float(nu)
        for working in (
            line_search_working(r, h, nu, leaves),
            mistakes_working(common_mistakes(r, h, nu, leaves)),
        ):
            checked += calculator_check(as_text(working, digits), digits)
            assert as_latex(working, digits).isascii()
    assert checked > 300


def test_each_mistake_lands_where_the_loss_says():
    found = mistakes((3, -1, 2), (2, 0, 1), nu="1/2")
    assert {key: m.gamma for key, m in found.items()} == {
        "sums": Fraction(4, 3),
        "sum-over-squares": Fraction(4, 5),
        "leaf-totals": None,
        "nu-inside": Fraction(4, 5),
        "sign": Fraction(-8, 5),
    }
    for mistake in found.values():
        if mistake.gamma is not None:
            loss = sum((r - mistake.gamma * h) ** 2 for r, h in ((3, 2), (-1, 0), (2, 1))) / 2
            assert (mistake.loss, mistake.cost) == (loss, loss - Fraction(3, 5))


def test_a_mistake_that_is_undefined_or_right_says_so():
    constant = mistakes((5, -1, 3, 1), (2, 2, 2, 2))
    assert (
        constant["sums"].remark
        == "The method is wrong. It gives γ* on these numbers only because h is constant."
    )
    assert constant["nu-inside"].happens_to_be_right
    assert constant["sum-over-squares"].gamma == Fraction(1, 2)
    assert "same sum as r" in mistakes((4, 0, 1), (2, 2, 1), leaves=list("aab"))["sums"].remark
    assert mistakes((1, 2), (1, -1))["sums"].remark == "Undefined here, because Σh is 0."
    assert all(m.gamma is None for m in mistakes((1, -1), (0, 0), leaves=["a", "a"]).values())


def test_leaf_totals_cost_loss_only_when_the_leaves_differ_in_size():
    even = mistakes((4, 0, -2, -2), (2, 2, -2, -2), leaves=list("aabb"))["leaf-totals"]
    assert (even.gamma, even.step, even.cost, even.happens_to_be_right) == (Fraction(1, 2), 1, 0, False)
    uneven = mistakes((4, 0, -2), (2, 2, -2), leaves=list("aab"))["leaf-totals"]
    assert (uneven.gamma, uneven.step, uneven.cost) == (Fraction(5, 9), None, Fraction(4, 9))
