import math
import re

import pytest

from svmstudio.core.arithmetic import parse, parse_list
from svmstudio.core.errors import SettingError
from svmstudio.core.numbers import show, show_fixed


@pytest.mark.parametrize(
    ("text", "value"), [("1e-3", 0.001), ("0,5", 0.5), (" −2 ", -2), ("1/8", 0.125), ("0,125", 0.125)]
)
def test_numbers_are_read_as_people_type_them(text, value):
    assert parse(text) == value


@pytest.mark.parametrize("text", ["", "abc", "nan", "inf", "1/0", "1e999", "1.2.3", "1,000"])
def test_anything_else_is_refused_by_name(text):
    with pytest.raises(SettingError, match=f"“{text}”"):
        parse(text)


@pytest.mark.parametrize("text", ["1 0.5 -1", "(1, 0.5) −1", "1,0.5,-1", "1; 0,5; -1", "1 0,5 -1", "1, 1/2, -1"])
def test_lists_are_read_with_any_usual_separator(text):
    assert parse_list(text, 3) == [1, 0.5, -1]


def test_numbers_are_shown_without_minus_zero_or_nan():
    values = (-0.0, math.nan, math.inf, 12345.6, 1.5e-7, -2.5e9)
    assert [show(value) for value in values] == ["0", "—", "∞", "12350", "1.5e−7", "−2.5e9"]
    assert show_fixed(-1e-9) == "0.000"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1/(2*0.1^2)", 50),
        ("1/(2·0,1²)", 50),
        ("2^-5", 1 / 32),
        ("2**-5", 1 / 32),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("3×10⁻³", 0.003),
        ("1e−3", 0.001),
        ("2*sqrt(2)", 2 * math.sqrt(2)),
        ("2√2", 2 * math.sqrt(2)),
        ("√2²", 2),
        ("-½", -0.5),
        ("2pi", 2 * math.pi),
        ("0.1 + 0.2", 0.3),
        ("=1/4", 0.25),
    ],
)
def test_arithmetic_is_worked_out(text, value):
    assert parse(text) == value


@pytest.mark.parametrize("text", ["9^9^9^9", "sqrt(-1)", "(-8)^(1/3)", "log(0)", "1e", "1 000", "1½", "x1", "1/2√2"])
def test_arithmetic_with_no_one_finite_value_is_refused(text):
    with pytest.raises(SettingError, match=re.escape(f"“{text}”")):
        parse(text)


@pytest.mark.parametrize("text", ["sqrt(4) 1/(1+1) -1", "(1 + 1, 2^-1), -1", "[max(1,2),(1)/2,1 - 2]", "2 * 1; ½; -1"])
def test_lists_hold_arithmetic(text):
    assert parse_list(text, 3) == [2, 0.5, -1]
