"""Grids and finished searches, for the tests of tuning."""

from svmstudio.core.tuning.axes import SearchAxis, tunable_named
from svmstudio.core.tuning.cross_validation import cross_validate
from svmstudio.core.tuning.grid import Grid
from svmstudio.core.tuning.validation import Validation


def grid_for(settings, **values):
    return Grid(tuple(SearchAxis(tunable_named(settings, name), tuple(each)) for name, each in values.items()))


def searched(data, settings, values, **validation):
    """Return the finished search over the values, which are given by the parameters' names."""
    *_, search = cross_validate(data, settings, grid_for(settings, **values), Validation(**validation))
    return search
