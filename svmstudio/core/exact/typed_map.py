"""A typed feature map in exact arithmetic. A coordinate is exact if it is a fraction times one fixed square root."""

from fractions import Fraction

from svmstudio.core.exact.rationals import ONE, ZERO, Surd, as_typed
from svmstudio.core.expression.nodes import Call, Coordinate, Expression, Negative, Number, Operation, children

# A number that would take more bits than this is left to floats.
MOST_BITS = 4000


class NotExactError(Exception):
    """A value is no fraction times a square root, or is too long, or does not exist."""


def exactly_mapped(
    coordinates: tuple[Expression, ...], centred: list[list[Fraction]], squared_spreads: list[Fraction]
) -> tuple[list[list[Fraction]], list[Fraction]] | None:
    """Return the mapped points and a factor for each coordinate, as `ExactSpace` holds them. None if there are none."""
    units = [Surd.root(1 / square) for square in squared_spreads]
    scaled = [[_times(Surd(value), unit) for value, unit in zip(row, units, strict=True)] for row in centred]
    try:
        rows = [[_value(each, point) for each in coordinates] for point in scaled]
        factors = [Fraction(_shared_radicand([row[j] for row in rows])) for j in range(len(coordinates))]
    except NotExactError:
        return None
    return [[value.coefficient for value in row] for row in rows], factors


def _value(node: Expression, point: list[Surd]) -> Surd:
    match node, [_value(child, point) for child in children(node)]:
        case Number(value), _:
            return Surd(as_typed(value))
        case Coordinate(feature), _:
            return point[feature]
        case Negative(), [inner]:
            return Surd(-inner.coefficient, inner.radicand)
        case Call("abs"), [inner]:
            return Surd(abs(inner.coefficient), inner.radicand)
        case Call("sqrt"), [inner]:
            return _power(inner, Surd(Fraction(1, 2)))
        case Operation("+"), [left, right]:
            return Surd(left.coefficient + right.coefficient, _shared_radicand([left, right]))
        case Operation("*"), [left, right]:
            return _times(left, right)
        case Operation("/"), [left, right]:
            return _times(left, _power(right, Surd(-ONE)))
        case Operation("^"), [left, right]:
            return _power(left, right)
        case Operation("min"), [left, right]:
            return min(left, right, key=_signed_square)
        case Operation("max"), [left, right]:
            return max(left, right, key=_signed_square)
    raise NotExactError


def _signed_square(value: Surd) -> Fraction:
    return value.coefficient * abs(value.coefficient) * value.radicand


def _shared_radicand(values: list[Surd]) -> int:
    radicands = {value.radicand for value in values if value.coefficient}
    if len(radicands) > 1:
        raise NotExactError
    return radicands.pop() if radicands else 1


def _times(left: Surd, right: Surd) -> Surd:
    product = left.coefficient * right.coefficient
    if 1 in (left.radicand, right.radicand):
        return Surd(product, left.radicand * right.radicand if product else 1)
    return Surd.root(Fraction(left.radicand * right.radicand), product)


def _power(base: Surd, exponent: Surd) -> Surd:
    power = exponent.coefficient
    if power.denominator == 2 and base.radicand == 1 and base.coefficient >= ZERO:
        base = Surd.root(base.coefficient)
        power *= 2
    bits = (abs(base.coefficient.numerator) * base.coefficient.denominator * base.radicand).bit_length()
    is_whole = exponent.radicand == 1 and power.denominator == 1
    if not is_whole or bits * abs(power) > MOST_BITS or (power < 0 and not base.coefficient):
        raise NotExactError
    pairs, is_odd = divmod(power.numerator, 2)
    coefficient = base.coefficient**power.numerator * Fraction(base.radicand) ** pairs
    return Surd(coefficient, base.radicand if is_odd else 1)
