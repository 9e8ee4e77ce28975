"""Proofs that a formula is a valid kernel, by the rules for building kernels. A failure to prove it shows nothing.

Two properties are proved together. K is positive semi-definite if cᵀKc ≥ 0 for any points and any c. And ψ is of
negative type if cᵀψc ≤ 0 wherever Σc = 0, as squared distances are. A proved kernel that has a value
for each point with itself has one for each pair.
Within a sum over the features, a whole point stands for one of its coordinates.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cache

from svmstudio.core.expression.algebra import (
    ONE,
    Term,
    are_mirror_images,
    factors_of,
    mirrored,
    normal_form,
    points_in,
    terms_of,
)
from svmstudio.core.expression.evaluation import constant_value
from svmstudio.core.expression.nodes import (
    DOT,
    MANHATTAN_DISTANCE,
    SQUARED_DISTANCE,
    Bracketed,
    Call,
    Coordinate,
    Expression,
    Number,
    Operation,
    Reduction,
    WholePoint,
    is_constant,
    walk,
)
from svmstudio.core.expression.polynomials import weights_of_powers


class BuildingRule(Enum):
    """Each value continues a sentence that starts with a part of the formula."""

    CONSTANT = "is a constant that is not negative, so it is a kernel."
    INNER_PRODUCT = "is an inner product, so it is a kernel."
    SAME_FUNCTION = "has the form g(x) g(x′), so it is a kernel."
    SUM = "is a sum of kernels, with weights that are not negative."
    MULTIPLE = "is a kernel times a number that is not negative."
    PRODUCT = "is a product of kernels."
    SCALED = "has the form g(x) K(x, x′) g(x′), for a kernel K."
    POWER = "is a whole power of a kernel, which is a product of kernels."
    POLYNOMIAL = "multiplies out to a polynomial in ⟨x, x′⟩ with no negative coefficient."
    OVER_FEATURES = "is a sum of kernels, one for each feature."
    EXPONENTIAL = "is the exponential of a kernel: a limit of sums of its powers."
    POWER_SERIES = "is a power series in a kernel with no negative coefficient: a limit of sums of its powers."
    GAUSSIAN = "is g(x) exp(c⟨x, x′⟩) g(x′) with c ≥ 0, and the exponential of a kernel is a kernel."
    SCHOENBERG = "is exp(−ψ) for a ψ of negative type, so it is a kernel by Schoenberg's theorem."
    INVERSE_POWER = "is a negative power of a positive ψ of negative type: a mixture of the kernels exp(−tψ)."
    MINIMUM = "is the overlap of two intervals that start at 0, which is an inner product."
    COSINE = "is cos(a − a′) = cos a cos a′ + sin a sin a′, which is an inner product."
    NEGATIVE_TYPE = "is of negative type: like a squared distance, it has cᵀψc ≤ 0 wherever Σc = 0."
    EXPANSION = "multiplies out to ⟨h(x), h(x′)⟩, for the feature map h."


@dataclass(frozen=True)
class ProofStep:
    part: Expression
    rule: BuildingRule


Proof = tuple[ProofStep, ...]
"""From the smallest parts to the whole."""


def proof_of(expression: Expression, values: Mapping[str, float], non_negative: bool = False) -> Proof | None:
    """Return a proof that the formula is a kernel: for any points, or for those with no negative feature."""
    proof = _Prover(values, non_negative).kernel(expression)
    return None if proof is None else tuple(dict.fromkeys(proof))


def is_conditionally_definite(expression: Expression, values: Mapping[str, float]) -> bool:
    """Return whether the rules show that cᵀKc ≥ 0 wherever Σc = 0, which makes an SVM's dual concave."""
    return _Prover(values, non_negative=False).is_negative_type(-expression)


class _Prover:
    def __init__(self, values: Mapping[str, float], non_negative: bool) -> None:
        self._values = values
        self._features_are_non_negative = non_negative
        # Each part is tried for both properties, which without a memory would take exponential time.
        self.kernel: Callable[[Expression], Proof | None] = cache(self._kernel)
        self.is_negative_type: Callable[[Expression], bool] = cache(self._is_negative_type)

    # Positive semi-definite formulas.

    def _kernel(self, node: Expression) -> Proof | None:
        if isinstance(node, Bracketed):
            return self.kernel(node.inner)
        if is_constant(node):
            return (ProofStep(node, BuildingRule.CONSTANT),) if constant_value(node, self._values) >= 0 else None
        terms = terms_of(node, self._values)
        if terms == [(1, node)]:
            proof = self._product(node)
        elif all(number >= 0 for number, _ in terms):
            rule = BuildingRule.SUM if len(terms) > 1 else BuildingRule.MULTIPLE
            proof = self._from_parts(node, rule, (term for number, term in terms if _counts(number, term)))
        else:
            proof = None
        return proof or self._polynomial(node)

    def _from_parts(self, node: Expression, rule: BuildingRule, parts: Iterable[Expression]) -> Proof | None:
        """Return the proof by this rule, if each of the parts is a kernel."""
        steps: list[ProofStep] = []
        for part in parts:
            proof = self.kernel(part)
            if proof is None:
                return None
            steps += proof
        return (*steps, ProofStep(node, rule))

    def _polynomial(self, node: Expression) -> Proof | None:
        weights = weights_of_powers(node, self._values, DOT)
        return self._from_parts(node, BuildingRule.POLYNOMIAL, [DOT]) if weights and min(weights) >= 0 else None

    def _product(self, node: Expression) -> Proof | None:
        factors = factors_of(node, self._values)
        if len(factors) == 1:
            return self._power(node, *factors[0])
        of_one_point = [(exponent, base) for base, exponent in factors if len(points_in(base)) == 1]
        if not _pair_off(of_one_point, 1):
            return None
        others = [
            base if exponent == 1 else base ** Number(exponent)
            for base, exponent in factors
            if len(points_in(base)) != 1
        ]
        if not of_one_point:
            return self._from_parts(node, BuildingRule.PRODUCT, others)
        return self._from_parts(node, BuildingRule.SCALED if others else BuildingRule.SAME_FUNCTION, others)

    def _power(self, node: Expression, base: Expression, exponent: float) -> Proof | None:
        if exponent == 1:
            return self._function(node) if base == node else self.kernel(base)
        if exponent >= 0 and exponent.is_integer():
            return self._from_parts(node, BuildingRule.POWER, [base])
        if self._is_same_function(base) and self._is_non_negative(base):
            return (ProofStep(node, BuildingRule.SAME_FUNCTION),)
        if isinstance(base, Call) and base.function == "exp":
            return self._exponential(node, Number(exponent) * base.inner)
        if exponent < 0 and self._is_non_negative(base) and self.is_negative_type(base):
            return ProofStep(base, BuildingRule.NEGATIVE_TYPE), ProofStep(node, BuildingRule.INVERSE_POWER)
        return None

    def _is_same_function(self, node: Expression) -> bool:
        """Return whether the formula is g(x) g(x′)."""
        proof = self.kernel(node)
        return proof is not None and proof[-1].rule is BuildingRule.SAME_FUNCTION

    def _function(self, node: Expression) -> Proof | None:
        if node == DOT:
            return (ProofStep(node, BuildingRule.INNER_PRODUCT),)
        match node:
            case Reduction("sum" | "dot", inner):
                return self._from_parts(node, BuildingRule.OVER_FEATURES, [inner])
            case Call("exp", inner):
                return self._exponential(node, inner)
            case Operation("^", base, exponent) if is_constant(base) and constant_value(base, self._values) > 0:
                return self._exponential(node, Call("log", base) * exponent)
            case Call("sinh" | "cosh", inner):
                return self._from_parts(node, BuildingRule.POWER_SERIES, [inner])
            case Call("cos", inner) if self._is_difference(_without_abs(inner)):
                return (ProofStep(node, BuildingRule.COSINE),)
            case Call("abs", inner) if self._is_same_function(inner):
                return (ProofStep(node, BuildingRule.SAME_FUNCTION),)
            case Operation("min", left, right) if _are_one_function(left, right) and self._is_non_negative(left):
                return (ProofStep(node, BuildingRule.MINIMUM),)
        return None

    def _exponential(self, node: Expression, exponent: Expression) -> Proof | None:
        if proof := self._from_parts(node, BuildingRule.EXPONENTIAL, [exponent]):
            return proof
        if not self.is_negative_type(-exponent):
            return None
        terms = terms_of(exponent, self._values)
        if [term for _, term in terms] == [SQUARED_DISTANCE]:
            return self._from_parts(node, BuildingRule.GAUSSIAN, [DOT])
        return ProofStep(-exponent, BuildingRule.NEGATIVE_TYPE), ProofStep(node, BuildingRule.SCHOENBERG)

    # Formulas of negative type.

    def _is_negative_type(self, node: Expression) -> bool:
        """A constant and g(x) + g(x′) add nothing to cᵀψc where Σc = 0, so they may have any sign."""
        terms = terms_of(node, self._values)
        if not _pair_off([(number, term) for number, term in terms if len(points_in(term)) == 1], 1):
            return False
        return all(
            self._is_distance(term) if number >= 0 else number < 0 and self._is_similarity(term)
            for number, term in terms
            if _counts(number, term) and len(points_in(term)) == 2
        )

    def _is_similarity(self, node: Expression) -> bool:
        """Return whether the negative of this term is of negative type."""
        match node:
            case Operation("min", left, right):
                return _are_one_function(left, right)
            case Reduction("sum" | "dot", inner):
                return self.is_negative_type(-inner)
        return self.kernel(node) is not None

    def _is_distance(self, node: Expression) -> bool:
        """Return whether this term, which is no sum, is of negative type."""
        factors = factors_of(node, self._values)
        if len(factors) == 2 and factors[0] == factors[1]:
            factors = [(factors[0][0], 2 * factors[0][1])]
        if len(factors) != 1:
            return False
        base, exponent = factors[0]
        match base:
            case Call("abs", inner) | Reduction("norm", inner) if self._is_difference(inner):
                return 0 < exponent <= 2
            case Call("sin", inner) if exponent == 2:
                return self._is_difference(_without_abs(inner))
        if exponent == 2:
            return self._is_difference(base)
        if exponent != 1:
            return 0 < exponent < 1 and self._is_non_negative(base) and self.is_negative_type(base)
        match base:
            case Reduction("sum" | "dot", inner):
                return self.is_negative_type(inner)
            case Call("log", inner):
                return self._is_non_negative(inner) and self.is_negative_type(inner)
            case Operation("max", left, right):
                return _are_one_function(left, right)
        return base in (SQUARED_DISTANCE, MANHATTAN_DISTANCE) or (base != node and self.is_negative_type(base))

    def _is_difference(self, node: Expression) -> bool:
        """Return whether the formula is g(x) − g(x′)."""
        terms = terms_of(node, self._values)
        return all(len(points_in(term)) == 1 for _, term in terms) and _pair_off(terms, -1)

    def _is_non_negative(self, node: Expression) -> bool:
        if is_constant(node):
            return constant_value(node, self._values) >= 0
        match node:
            case Coordinate() | WholePoint():
                return self._features_are_non_negative
            case Call("abs" | "exp" | "sqrt") | Reduction("norm"):
                return True
            case Call("log", Operation("+", Number(value), rest) | Operation("+", rest, Number(value))) if value >= 1:
                return self._is_non_negative(rest)
            case Bracketed(inner) | Reduction(_, inner):
                return self._is_non_negative(inner)
            case Operation("^", _, exponent) if is_constant(exponent) and self._is_even(exponent):
                return True
            case Operation("^", base, _):
                return self._is_non_negative(base)
            case Operation("max", left, right):
                return self._is_non_negative(left) or self._is_non_negative(right)
            case Operation(sign, left, right):
                return (sign == "*" and left == right) or (self._is_non_negative(left) and self._is_non_negative(right))
        return node in (SQUARED_DISTANCE, MANHATTAN_DISTANCE) or (node == DOT and self._features_are_non_negative)

    def _is_even(self, constant: Expression) -> bool:
        return constant_value(constant, self._values) % 2 == 0


def _counts(number: float, term: Expression) -> bool:
    """Return whether a term needs a proof. One that is multiplied by 0 does not, unless it may have no value."""
    may_have_no_value = any(
        (isinstance(part, Call) and part.function in ("log", "sqrt"))
        or (isinstance(part, Operation) and part.operator in ("/", "^"))
        for part in walk(term)
    )
    return term != ONE and (number != 0 or may_have_no_value)


def _pair_off(parts: list[Term], sign: int) -> bool:
    """Return whether each part in x has its mirror image in x′, with `sign` times its number."""
    first = Counter(
        (sign * number, normal_form(mirrored(part))) for number, part in parts if True not in points_in(part)
    )
    second = Counter((number, normal_form(part)) for number, part in parts if True in points_in(part))
    return first == second


def _are_one_function(left: Expression, right: Expression) -> bool:
    """Return whether the two are g(x) and g(x′)."""
    return len(points_in(left)) == 1 and are_mirror_images(left, right)


def _without_abs(node: Expression) -> Expression:
    """Return the argument of an even function without the absolute value that it is a multiple of."""
    match node:
        case Call("abs", inner):
            return inner
        case Operation("*" | "/" as sign, left, right) if is_constant(right):
            return Operation(sign, _without_abs(left), right)
        case Operation("*", left, right) if is_constant(left):
            return left * _without_abs(right)
    return node
