import random

import pytest

from gbgui.lessons.rounding import read_number
from gbgui.text.digits import equation


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (298_104_319_157.0, 4, "L ≈ 2.981×10¹¹"),
        (298_104_319_157.0, 10, "L = 298,104,319,157"),
        (1_234_567.0, 4, "L ≈ 1.235×10⁶"),
        (123_456.0, 4, "L = 123,456"),
        (123_456.0, 2, "L ≈ 1.2×10⁵"),
        (25_000_000.0, 4, "L = 25,000,000"),
    ],
)
def test_a_long_number_has_the_digits_asked_for(value, digits, text):
    assert equation("L", value, digits) == text


def test_an_equals_sign_is_true_as_shown():
    rng = random.Random(3)
    for _ in range(2000):
        value = float(round(10 ** rng.uniform(0, 11), -rng.randint(0, 6)))
        _, sign, text = equation("L", value, rng.randint(2, 10)).split()
        assert (sign == "=") == (read_number(text) == value), (value, text)
