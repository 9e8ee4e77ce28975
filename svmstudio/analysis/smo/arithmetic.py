"""One step's arithmetic, written out as a student would write it. Texts are in the default notation."""

from collections.abc import Callable
from fractions import Fraction
from typing import Generic, NamedTuple

from svmstudio.core.exact.problem import ExactMultipliers
from svmstudio.core.exact.rationals import to_float
from svmstudio.core.numbers import show, subscript
from svmstudio.core.smo.exact import ExactSteps, exact_place
from svmstudio.core.smo.solver import SmoSolver
from svmstudio.core.smo.step import Number, SmoPair

# A step is written in fractions if none of them has a longer numerator or denominator than this.
LONGEST_PART = 9999


class ArithmeticLine(NamedTuple):
    """Such as "η", "K₁₁ + K₅₅ − 2K₁₅", "25 + 5 − 2·10" and "10". The formula and the numbers may be empty."""

    name: str
    formula: str
    numbers: str
    result: str
    remark: str = ""

    def text(self, *, with_formula: bool = True, with_numbers: bool = True) -> str:
        parts = (self.name, self.formula * with_formula, self.numbers * with_numbers, self.result)
        return " = ".join(dict.fromkeys(filter(None, parts)))


class StepArithmetic(NamedTuple):
    lines: tuple[ArithmeticLine, ...]
    is_exact: bool


def arithmetic_of(
    solver: SmoSolver, exact: ExactSteps, count: int, pair: SmoPair[float], ids: tuple[int, int], mu_j: float | None
) -> StepArithmetic:
    """Write out a step from the state after `count` steps: in fractions, where they are short.

    `pair` has K and E as they are written by hand. Without `mu_j`, the lines stop before the multipliers move.
    """
    remark = "Kᵢᵢ and Kⱼⱼ include 1/(2C), also in E" if solver.dual.exponent == 2 else ""
    if state := exact.state_after(solver.steps[:count]):
        in_fractions = exact.pair(state, pair.i.row, pair.j.row)
        written: list[Fraction] = []

        def write(value: Fraction) -> str:
            written.append(value)
            return _fraction(value) if _is_short(value) else show(to_float(value))

        place = None if mu_j is None else exact_place(in_fractions, mu_j)
        lines = StepWriter(in_fractions, ids, write, remark).lines(place, state.dual_objective)
        if all(map(_is_short, written)):
            return StepArithmetic(lines, is_exact=True)
    lines = StepWriter(pair, ids, _decimal, remark).lines(mu_j, solver.objective_after(count))
    return StepArithmetic(lines, is_exact=False)


def short_fractions(state: ExactMultipliers) -> dict[int, str]:
    """Return each point's μ as a fraction, by the point's number, or nothing if any of them is long."""
    if not all(map(_is_short, state.mu)):
        return {}
    return dict(zip(state.problem.data.ids.tolist(), map(_fraction, state.mu), strict=True))


def _fraction(value: Fraction) -> str:
    return str(value).replace("-", "−")


def _is_short(value: Fraction) -> bool:
    return max(abs(value.numerator), value.denominator) <= LONGEST_PART


def _decimal(value: float) -> str:
    return show(value, 5)


class StepWriter(Generic[Number]):
    def __init__(
        self, pair: SmoPair[Number], ids: tuple[int, int], write: Callable[[Number], str], eta_remark: str = ""
    ) -> None:
        self._eta_remark = eta_remark
        self._pair: SmoPair[Number] = pair
        self._write: Callable[[Number], str] = write
        self._i, self._j = map(subscript, ids)
        self._comma = "," if max(ids) > 9 else ""

    def lines(self, mu_j: Number | None, objective: Number) -> tuple[ArithmeticLine, ...]:
        lines = [*self._errors(), self._eta(), self._low(), self._high()]
        if mu_j is not None:
            lines += self._moves(mu_j)
            gain = self._pair.gain(mu_j)
            numbers = f"{self._write(objective)} {'−' if gain < 0 else '+'} {self._write(max(gain, -gain))}"
            intercept = f"and β₀ = {self._write(self._pair.intercept_at(mu_j))}"
            lines.append(ArithmeticLine("Lᴅ", "", numbers, self._write(objective + gain), intercept))
        return tuple(lines)

    def _term(self, value: Number, *, is_factor: bool = False) -> str:
        """Write a number that follows an operator, in brackets where it could be misread."""
        text = self._write(value)
        is_compound = "/" in text or "×" in text
        return f"({text})" if text.startswith("−") or (is_factor and is_compound) else text

    def _errors(self) -> list[ArithmeticLine]:
        lines = []
        for index, point in ((self._i, self._pair.i), (self._j, self._pair.j)):
            numbers = f"{self._write(point.error + point.label)} − {'1' if point.label > 0 else '(−1)'}"
            formula = f"ΣμₖyₖKₖ{self._comma}{index} − y{index}"
            lines.append(ArithmeticLine(f"E{index}", formula, numbers, self._write(point.error)))
        return lines

    def _eta(self) -> ArithmeticLine:
        pair = self._pair
        k_ii, k_jj, k_ij = (
            f"K{first}{self._comma}{second}"
            for first, second in ((self._i, self._i), (self._j, self._j), (self._i, self._j))
        )
        numbers = f"{self._write(pair.k_ii)} + {self._term(pair.k_jj)} − 2·{self._term(pair.k_ij, is_factor=True)}"
        return ArithmeticLine("η", f"{k_ii} + {k_jj} − 2{k_ij}", numbers, self._write(pair.eta), self._eta_remark)

    def _bound_names(self) -> tuple[str, str]:
        return ("C", "C") if self._pair.i.bound == self._pair.j.bound else (f"C{self._i}", f"C{self._j}")

    def _low(self) -> ArithmeticLine:
        pair = self._pair
        low = self._write(pair.low)
        if not pair.has_equal_labels:
            numbers = f"max(0, {self._write(pair.j.mu - pair.i.mu)})"
            return ArithmeticLine("L", f"max(0, μ{self._j} − μ{self._i})", numbers, low, "labels differ")
        if pair.i.bound is None:
            return ArithmeticLine("L", "", "", low, "equal labels")
        formula = f"max(0, μ{self._i} + μ{self._j} − {self._bound_names()[0]})"
        numbers = f"max(0, {self._write(pair.i.mu + pair.j.mu - pair.i.bound)})"
        return ArithmeticLine("L", formula, numbers, low, "equal labels")

    def _high(self) -> ArithmeticLine:
        pair = self._pair
        if pair.high is None:
            return ArithmeticLine("H", "", "", "∞", "μ has no upper bound")
        total = f"μ{self._i} + μ{self._j}"
        if pair.i.bound is None or pair.j.bound is None:
            return ArithmeticLine("H", total, "", self._write(pair.high))
        bound_i, bound_j = self._bound_names()
        other = total if pair.has_equal_labels else f"{bound_i} + μ{self._j} − μ{self._i}"
        value = pair.i.mu + pair.j.mu if pair.has_equal_labels else pair.i.bound + pair.j.mu - pair.i.mu
        numbers = f"min({self._write(pair.j.bound)}, {self._write(value)})"
        return ArithmeticLine("H", f"min({bound_j}, {other})", numbers, self._write(pair.high))

    def _moves(self, mu_j: Number) -> list[ArithmeticLine]:
        pair = self._pair
        mu_i, mu_j = pair.multipliers_at(mu_j)
        sign = "−" if pair.has_equal_labels else "+"
        formula = f"μ{self._i} {sign} (μ{self._j}′ − μ{self._j})"
        numbers = f"{self._write(pair.i.mu)} {sign} {self._term(mu_j - pair.j.mu)}"
        return [
            self._top(),
            ArithmeticLine(f"μ{self._j}′", "", "", self._write(mu_j), self._why(mu_j)),
            ArithmeticLine(f"μ{self._i}′", formula, numbers, self._write(mu_i)),
        ]

    def _top(self) -> ArithmeticLine:
        pair = self._pair
        if pair.top is None:
            return ArithmeticLine("unclipped", "", "", "none", "since η ≤ 0")
        formula = f"μ{self._j} + y{self._j}(E{self._i} − E{self._j})/η"
        difference = self._term(pair.i.error - pair.j.error, is_factor=True)
        quotient = f"{difference}/{self._term(pair.eta, is_factor=True)}"
        numbers = f"{self._write(pair.j.mu)} {'+' if pair.j.label > 0 else '−'} {quotient}"
        return ArithmeticLine("unclipped", formula, numbers, self._write(pair.top))

    def _why(self, mu_j: Number) -> str:
        pair = self._pair
        if pair.best is None or not pair.is_same_place(mu_j, pair.best):
            return "Lᴅ has no maximum on this line" if pair.best is None else "chosen by hand"
        end = "L" if pair.best == pair.low else "H"
        if pair.top is None:
            return f"the better end, {end}" if pair.best != pair.j.mu else "neither end is better"
        return f"clipped to {end}" if pair.is_clipped else "in [L, H], so not clipped"
