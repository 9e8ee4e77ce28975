import pytest

from svmstudio.core.errors import SettingError
from svmstudio.core.formulations.base import COST
from svmstudio.core.formulations.epsilon_svr import EPSILON
from svmstudio.core.formulations.nu import NU
from svmstudio.core.kernels.base import GAMMA, OFFSET
from svmstudio.core.kernels.polynomial import DEGREE
from svmstudio.core.tuning.axes import SearchAxis
from svmstudio.core.tuning.grid import Grid
from svmstudio.core.tuning.typed_values import typed_axis, values_text

GUIDE = [2.0**power for power in range(-5, 16, 2)]


@pytest.mark.parametrize(
    ("parameter", "text", "values"),
    [
        (COST, "0.1, 1, 10", [0.1, 1, 10]),
        (COST, "10 1 10 .1,", [10, 1, 0.1]),
        (COST, "1,5,100", [1, 5, 100]),
        (COST, "0,1; 1,5; 10", [0.1, 1.5, 10]),
        (COST, "c(0.001, 0.01, 1e2)", [0.001, 0.01, 100]),
        (COST, "[1 / 8, 1/(2*0.1^2)]", [0.125, 50]),
        (COST, "{0.01, 0.03, 2^{-3}}", [0.01, 0.03, 0.125]),
        (COST, "1, 5, and 100", [1, 5, 100]),
        (COST, "2^-5 to 2^15", GUIDE),
        (COST, "2⁻⁵ to 2¹⁵", GUIDE),
        (COST, "2^-5, 2^-3, ..., 2^15", GUIDE),
        (GAMMA, "2^-15..2^3", [2.0**power for power in range(-15, 4, 2)]),
        (COST, "from 0.01 to 10, 50", [0.01, 0.1, 1, 10, 50]),
        (COST, "1, 10, …, 1000", [1, 10, 100, 1000]),
        (COST, "1, 2, 3, …, 8", range(1, 9)),
        (COST, "1 to 9 in 3", [1, 3, 9]),
        (NU, "0.1 to 0.9 in 5 steps", [0.1, 0.3, 0.5, 0.7, 0.9]),
        (NU, "0.1 to 0.3 by 0.1", [0.1, 0.2, 0.3]),
        (EPSILON, "0 to 1 in 3", [0, 0.5, 1]),
        (OFFSET, "-1 to 1 by 1", [-1, 0, 1]),
        (NU, "1-0.75", [0.25]),
        (DEGREE, "2 to 4", [2, 3, 4]),
    ],
)
def test_lists_ranges_and_progressions(parameter, text, values):
    axis = typed_axis(parameter, text)
    assert axis.values == tuple(values)
    assert typed_axis(parameter, values_text(axis.values)) == axis


@pytest.mark.parametrize(
    ("parameter", "text", "cause"),
    [
        (COST, " , ", "Type some values"),
        (COST, "0 to 1", "positive"),
        (OFFSET, "0-1", "“0 to 1”"),
        (DEGREE, "2:5", "“2 to 5”"),
        (COST, "1 to", "each side"),
        (COST, "1, …, 8", "two values before"),
        (COST, "1, 3, …, 10", "no constant ratio"),
        (COST, "1 to 1e9 by 1", "at most 100"),
        (COST, "1 to 2 in 1e9", "from 2 to 100"),
        (COST, "many", "not a number"),
        (DEGREE, "1 to 2 in 3", "whole number"),
        (NU, "0.5, 2", "at most 1"),
    ],
)
def test_a_slip_names_its_cause(parameter, text, cause):
    with pytest.raises(SettingError, match=cause):
        typed_axis(parameter, text)


def test_too_many_combinations_are_refused():
    with pytest.raises(SettingError, match="10,000 combinations"):
        Grid(tuple(typed_axis(parameter, "1 to 100 by 1") for parameter in (COST, GAMMA)))


def test_zooming_keeps_the_best_value_and_stays_within_what_is_allowed():
    assert SearchAxis(COST, (1, 8, 64, 512)).zoomed(1).values == (1, 2, 4, 8, 16, 32, 64)
    assert SearchAxis(COST, (1, 8)).zoomed(1).values == (1, 2, 4, 8, 16, 32, 64)
    assert SearchAxis(NU, (0.7, 1)).zoomed(1).values == (0.7, 0.8, 0.9, 1)
    assert SearchAxis(DEGREE, (1, 3, 5)).zoomed(0).values == (1, 2, 3)
    assert len(SearchAxis(COST, (1, 1.0001, 1.0002)).zoomed(1).values) == 7
