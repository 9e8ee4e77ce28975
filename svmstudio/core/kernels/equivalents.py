"""The built-in kernel that a typed formula equals, however it is spelled. Its quick and careful code then serves."""

from collections.abc import Mapping
from contextlib import suppress

from svmstudio.core.errors import SettingError
from svmstudio.core.expression.algebra import ONE, factors_of, terms_of
from svmstudio.core.expression.nodes import DOT, Call, Expression
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid


def built_in_equivalent(expression: Expression, values: Mapping[str, float]) -> Kernel | None:
    if expression == DOT:
        return Linear()
    factors = factors_of(expression, values)
    # A kernel refuses values outside its range, such as a γ below 0, and the formula is then not that kernel.
    with suppress(SettingError):
        match expression:
            case Call("exp", inner):
                for kind in (RBF, Laplacian):
                    if (line := _as_line(inner, kind.distance, values)) and not line[1]:
                        return kind(-line[0])
            case Call("tanh", inner) if line := _as_line(inner, DOT, values):
                return Sigmoid(*line)
        if len(factors) == 1 and factors[0][1].is_integer() and (line := _as_line(factors[0][0], DOT, values)):
            return Polynomial(line[0], int(factors[0][1]), line[1])
    return None


def _as_line(expression: Expression, measure: Expression, values: Mapping[str, float]) -> tuple[float, float] | None:
    """Return (a, b) if the formula is a·measure + b."""
    terms = terms_of(expression, values)
    if any(term not in (measure, ONE) for _, term in terms):
        return None
    slope, offset = (sum(number for number, term in terms if term == wanted) for wanted in (measure, ONE))
    return slope, offset
