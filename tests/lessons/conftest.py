import math
import re
from fractions import Fraction
from itertools import pairwise

import pytest

SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
FUNCTIONS = {"log": math.log, "exp": math.exp, "abs": abs, "sign": lambda x: (x > 0) - (x < 0), "Q": Fraction}


def key_in(side):
    """What a calculator gives for the text of one side, or None when it is not plain arithmetic."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", side)
    text = re.sub(r"×10([⁻⁰¹²³⁴-⁹]{2,}|[⁴-⁹])", lambda power: "e" + power[1].translate(SUPERSCRIPTS), text)
    text = re.sub(r"\|(.*?)\|", r"abs(\1)", text.replace("−", "-").replace("×", "*").replace("²", "**2"))
    text = re.sub(r"(?<=[\d)])\(", "*(", text.replace("½", "(1/2)"))
    if not re.fullmatch(r"(?:[-+*/(). 0-9]|(?<=\d)e|log|exp|abs|sign)+", text):
        return None
    return eval(re.sub(r"[\d.]+(?:e-?\d+)?", r"Q('\g<0>')", text), FUNCTIONS)


@pytest.fixture
def calculator_check():
    """Checks each = and ≈ that stands between two sides of arithmetic, and returns how many it checked."""

    def check(text, digits=4):
        checked = 0
        for line in text.splitlines():
            pieces = re.split(r" ([=≈]) ", line.strip().rpartition(": ")[2])
            values = [key_in(side) for side in pieces[::2]]
            for (left, right), sign in zip(pairwise(values), pieces[1::2], strict=True):
                if left is None or right is None:
                    continue
                checked += 1
                if sign == "=":
                    assert left == right or (isinstance(left, float) and math.isclose(left, right)), line
                elif right:
                    assert left != right, line
                    assert abs(left - right) <= 2 * 10 ** (1 - digits) * abs(right), line
        return checked

    return check
