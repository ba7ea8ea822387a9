import random
import re
from fractions import Fraction

import pytest

from gbgui.lessons.expressions import (
    HALF,
    Call,
    Minus,
    Quotient,
    Square,
    Vector,
    long_sum,
    minus,
    plus,
    shown_places,
    times,
)
from gbgui.lessons.latex import prose_latex
from gbgui.lessons.render import as_latex, as_text, equation_text
from gbgui.lessons.steps import Command, Working, chain, fold, say


@pytest.mark.parametrize(
    ("sides", "text"),
    [
        (("F₀", Quotient(plus(83.0, 55.0, 92.0), 3), 230 / 3), "F₀ = (83 + 55 + 92)/3 ≈ 76.67"),
        (("γ*", Quotient(Fraction(8), Fraction(5)), Fraction(8, 5)), "γ* = 8/5 = 1.6"),
        (("γ*", Quotient(Fraction(12), Fraction(9)), Fraction(4, 3)), "γ* = 12/9 = 4/3 ≈ 1.333"),
        (("γ*", Quotient(546.871, 546.871), 1 - 2e-16), "γ* = 546.9/546.9 = 1"),
        (("r", minus(83.0, 230 / 3), 83 - 230 / 3), "r ≈ 83 − 76.667 = 6.333"),
        (("x", plus(0.1, 0.2), 0.1 + 0.2), "x = 0.1 + 0.2 = 0.3"),
        (("x", minus(1, -2), 3), "x = 1 − (−2) = 3"),
        (("x", times(HALF, Square(-3)), Fraction(9, 2)), "x = ½(−3)² = 9/2 = 4.5"),
        (("x", Quotient(1, Fraction(1, 3)), 3), "x = 1/(1/3) = 3"),
        (("x", Minus(Square(2e-7)), -4e-14), "x = −(2×10⁻⁷)² = −4×10⁻¹⁴"),
        (("x", Call("log", Quotient(4, 2)), 0.6931471805599453), "x = log(4/2) ≈ 0.6931"),
        (("v", Vector((Fraction(-1, 5), Fraction(12345)))), "v = (−1/5, 12345) = (−0.2, 12345)"),
        (("F₁", plus(1418.0, -145.5), 1272.5), "F₁ = 1418 + (−145.5) = 1272.5"),
        (("x", Quotient(423_405.0, 2), 211_702.5), "x = 423,405/2 = 211,702.5"),
        ((plus(23.0, Minus(245 / 12), 245 / 48), 7.6875), "23 − 20.4167 + 5.10417 ≈ 7.6875"),
        (("v", Vector((1 / 3, 1.0))), "v ≈ (0.3333, 1)"),
    ],
)
def test_equations_are_true_as_shown(sides, text):
    assert equation_text(chain(*sides)) == text


def test_operands_gain_digits_where_they_cancel():
    first, second = 323.55123456, 323.54871234
    text = equation_text(chain("d", minus(first, second), first - second))
    assert text == "d ≈ 323.5512346 − 323.5487123 ≈ 0.002522"


def test_every_digit_of_a_long_whole_part_can_be_checked():
    assert equation_text(chain(minus(163034.612, 87185.4), 75849.212)) == "163,034.6 − 87,185.4 ≈ 75,849"


def test_a_long_sum_is_elided():
    total = long_sum((place + 1 for place in shown_places(100)), 100)
    assert equation_text(chain("S", total, 5050)) == "S = 1 + 2 + 3 + ⋯ + 100 = 5050"


def test_a_calculator_agrees_with_random_equations(calculator_check):
    rng = random.Random(1)
    for _ in range(300):
        a, b, c = (
            round(rng.gauss(0, 1), rng.randint(1, 9)) * 10.0 ** rng.randint(-6, 6) or 1.0 for _ in "abc"
        )
        digits = rng.randint(2, 10)
        text = equation_text(chain(Quotient(minus(a, times(b, c)), c), (a - b * c) / c), digits)
        assert calculator_check(text, digits) == 1 or not re.search("[=≈]", text)


WORKING = Working(
    "Title",
    (
        chain("γ*", Quotient("Σrᵢhᵢ", "Σhᵢ²"), Fraction(-8, 5), label="Row 1"),
        Command("Click", "nothing"),
        fold("Why", say("So ", chain("F₁₂", 1 / 3), ".")),
    ),
)


def test_text_unfolds_derivations_and_drops_links():
    assert (
        as_text(WORKING, 3) == "Title\n  Row 1: γ* = Σrᵢhᵢ/Σhᵢ² = −8/5 = −1.6\n\n  Why\n    So F₁₂ ≈ 0.333.\n"
    )


def test_latex_is_plain_ascii():
    latex = as_latex(WORKING)
    assert latex.isascii()
    assert r"\gamma^{*} = \frac{{\textstyle\sum}r_{i}h_{i}}" in latex
    assert "$F_{12}$" in latex


def test_latex_keeps_the_users_text_as_text():
    assert prose_latex(r"a_b & 5% <2 \input{x} $") == r"a\_b \& 5\% $<$2 \textbackslash{}input\{x\} \$"


@pytest.mark.parametrize(
    ("name", "latex"),
    [
        ("β", r"\ensuremath{\beta}"),
        ("m²°", r"$m^{2}{}^{\circ}$"),
        ("x₁²₂", "$x_{1}^{2}{}_{2}$"),
        ("gro\u0308ße €", r"gr\"o{\ss}e {\texteuro}"),
        ("Łęk", r"{\L}ek"),
        ("Цена", "Tsena"),
        ("🙂", r":slight\_smile:"),
        ("a\n\nb\x01", "a  b[U+0001]"),
        ("\u2068a\u2069---b", "a-{}-{}-b"),
    ],
)
def test_latex_spells_any_name_as_pdflatex_can_set_it(name, latex):
    assert prose_latex(name) == latex
