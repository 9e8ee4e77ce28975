"""The one parser of typed formulas: kernels, feature maps and arithmetic. It builds a tree and executes nothing.

    sum     = product (("+" | "-") product)*
    product = signed (("*" | "·" | "/")? signed)*
    signed  = ("+" | "-") signed | power
    power   = atom ("^" signed)?
    atom    = number | name | function "(" arguments ")" | "√" atom | a sum in brackets or bars | "⟨" sum "," sum "⟩"

Within a sum, a norm or an inner product, vectors are multiplied feature by feature. Elsewhere `x*z` is ⟨x, z⟩, and
`(x - z)^2` is ‖x − z‖², as people write them by hand.
"""

import difflib
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast, get_args

from svmstudio.core.errors import FormulaError
from svmstudio.core.expression import vectors
from svmstudio.core.expression.nodes import (
    Call,
    Coordinate,
    Expression,
    FunctionName,
    Number,
    Operation,
    Pi,
    Reduction,
    Symbol,
    WholePoint,
    exp,
    is_vector,
    sqrt,
)
from svmstudio.core.expression.tokens import BRACKETS, TRANSPOSE, Token, tokenised
from svmstudio.core.parameters import Parameter

MOST_NESTING = 24
# No float has a longer exponent, and a fraction with one would take long to build.
MOST_EXPONENT_DIGITS = 3

# The numbers of arguments that each function takes.
_ARGUMENTS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys((*get_args(FunctionName), "log2", "log10", "sum"), (1,)),
    **dict.fromkeys(("min", "max", "norm"), (1, 2)),
    **dict.fromkeys(("dot", "pow"), (2,)),
}
_OF_VECTORS = ("sum", "norm", "dot")
_POINT_LETTERS = ("x", "z", "y")


@dataclass(frozen=True)
class Vocabulary:
    """What a formula may name, besides numbers, π, e and the functions."""

    points: int = 0
    """0 for arithmetic. 1 for a feature map, in x1, x2, …. 2 for a kernel, in x, z and their coordinates."""
    parameters: tuple[Parameter, ...] = ()
    feature_count: int | None = None
    """A coordinate past this number is refused."""


def parse_formula(text: str, vocabulary: Vocabulary) -> Expression:
    """Return the formula that was typed. Raise a FormulaError with the place and the reason of any slip."""
    return _Parser(text, vocabulary, is_list=False).formulas()[0]


def parse_formulas(text: str, vocabulary: Vocabulary) -> tuple[Expression, ...]:
    """Return the formulas of a list, which are separated by commas or semicolons and may stand in brackets."""
    return _Parser(text, vocabulary, is_list=True).formulas()


def with_coordinates_moved(text: str, vocabulary: Vocabulary, moves: Mapping[int, int | None]) -> str:
    """Return the text with other indices for some features. One that moves to None is written as 0 times the first."""
    parser = _Parser(text, vocabulary, is_list=vocabulary.points == 1)
    parser.formulas()
    for coordinate, start, end in reversed(parser.coordinates):
        if coordinate.feature in moves:
            feature = moves[coordinate.feature]
            typed = text[start:end]
            name = typed[0] + str((feature or 0) + 1) + "′" * (coordinate.is_second and typed[0] in "xX")
            text = text[:start] + (f"(0*{name})" if feature is None else name) + text[end:]
    return text


class _Parser:
    def __init__(self, text: str, vocabulary: Vocabulary, is_list: bool) -> None:
        self._text = text
        self._vocabulary = vocabulary
        self._is_list = is_list
        self._parameters = {name: each for each in vocabulary.parameters for name in (each.name, each.symbol)}
        self._letters = _POINT_LETTERS if vocabulary.points == 2 else _POINT_LETTERS[: vocabulary.points]
        self._names = [*_ARGUMENTS, "frac", "pi", "e", *self._parameters, *self._letters]
        self._tokens = tokenised(text, self._names, is_list, has_heading=vocabulary.points > 0)
        self._position = 0
        self._closers: list[str] = []
        """What closes each construct that is open, the innermost last."""
        self._by_feature = False
        """Whether vectors are multiplied feature by feature here."""
        self.coordinates: list[tuple[Coordinate, int, int]] = []
        """Each one that has been read, with where it starts and ends."""

    def formulas(self) -> tuple[Expression, ...]:
        if self._is_list and self._is_wrapped_list():
            self._tokens = [*self._tokens[1:-2], self._tokens[-1]]
        found = [self._whole_formula()]
        while self._is_list and self._take(",", ";") and self._next.kind != "end":
            found.append(self._whole_formula())
        if self._next.kind != "end":
            raise self._unexpected()
        return tuple(found)

    def _is_wrapped_list(self) -> bool:
        """Return whether the first token is a bracket that the last one closes."""
        depth = 0
        for count, token in enumerate(self._tokens, 1):
            depth += (token.text in BRACKETS) - (token.text in BRACKETS.values())
            if depth <= 0:
                return count == len(self._tokens) - 1 and BRACKETS.get(self._tokens[0].text) == token.text != "⟩"
        return False

    def _whole_formula(self) -> Expression:
        first = self._next
        formula = self._sum()
        if is_vector(formula) and self._next.text in ("", ",", ";"):
            reason = "This has a value for each feature. Make one number with sum, dot or norm, or write x1 and z1."
            raise self._error(reason, first)
        return formula

    # The grammar, from the loosest binding to the tightest.

    def _sum(self) -> Expression:
        formula = self._product()
        while sign := self._take("+", "-"):
            term = self._product()
            formula = formula + term if sign.text == "+" else formula - term
        return formula

    def _product(self) -> Expression:
        formula = self._signed()
        division = None
        while True:
            is_inner = self._last.text == TRANSPOSE
            if sign := self._take("*", "·", "@", "/"):
                division = sign if sign.text == "/" else None
                is_inner |= sign.text == "@"
            elif not self._starts_factor():
                return formula
            elif division:
                self._signed()
                raise self._error("Put brackets around the divisor, as in 1/(2a), or around the fraction.", division)
            factor = self._signed()
            if division:
                formula = formula / factor
            elif is_vector(formula) and is_vector(factor) and (is_inner or not self._by_feature):
                formula = vectors.inner_product(formula, factor)
            else:
                formula = formula * factor

    def _starts_factor(self) -> bool:
        """Return whether a factor follows with no sign before it, as in `2x1`."""
        token = self._next
        if token.kind == "number":
            # `x1² 2` and `1 000` are slips, but `(1 + x1)2` is a product.
            return self._last.text in BRACKETS.values()
        if token.text in ("|", "‖"):
            return not self._closers or self._closers[-1] not in ("|", "‖")
        return token.kind == "name" or token.text in (*BRACKETS, "√")

    def _signed(self) -> Expression:
        if sign := self._take("+", "-"):
            with self._nested():
                inner = self._signed()
            return inner if sign.text == "+" else -inner
        return self._power()

    def _power(self) -> Expression:
        first = self._next
        base = self._atom()
        self._take(TRANSPOSE)
        if not self._take("^"):
            return base
        with self._nested():
            exponent = self._signed()
        if first.text == "e":
            if self._last.text not in BRACKETS.values() and self._starts_factor():
                raise self._error("Put the whole exponent in brackets, as in e^(-2a).", first, self._next)
            return exp(exponent)
        if is_vector(base) and not self._by_feature and exponent == Number(2):
            base = vectors.norm(base)
        return vectors.power(base, exponent)

    def _atom(self) -> Expression:
        token = self._next
        if token.kind not in ("number", "name") and token.text not in (*BRACKETS, "√", "|", "‖"):
            raise self._missing_operand()
        self._position += 1
        if token.kind == "number":
            return self._number(token)
        if token.kind == "name":
            return self._named(token)
        if token.text == "√":
            with self._nested():
                return sqrt(self._atom())
        if token.text in ("|", "‖"):
            return self._between_bars(token)
        if token.text == "⟨":
            return self._applied("dot", self._arguments(token, by_feature=True), token)
        return self._enclosed(token)

    def _number(self, token: Token) -> Expression:
        exponent = token.text.lower().partition("e")[2].lstrip("+-")
        if len(exponent) > MOST_EXPONENT_DIGITS or math.isinf(float(token.text)):
            raise self._error("This number is too large, or too small.", token)
        if self._next.text == "e" and self._next.start == token.end and self._tokens[self._position + 1].text != "^":
            raise self._error("The exponent is missing, as in 1e-3.", token, self._next)
        return Number(float(token.text), token.text)

    def _between_bars(self, opening: Token) -> Expression:
        """Read |a|, ‖v‖ or ||v||, the last two perhaps with the subscript 1 or 2."""
        is_doubled = opening.text == "|" and self._next.text == "|" and self._next.start == opening.end
        is_norm = is_doubled or opening.text == "‖"
        self._position += is_doubled
        with self._nested(opening.text, by_feature=is_norm or self._by_feature):
            inner = self._sum()
        for _ in range(1 + is_doubled):
            self._close(opening, opening.text)
        if not is_norm and self._by_feature:
            return Call("abs", inner)
        order = self._take_index()
        return self._applied("norm", [inner, Number(float(order.text) if order else 2)], opening)

    # Names.

    def _named(self, token: Token) -> Expression:
        name = token.text
        if name not in self._names:
            raise self._unknown(token)
        if name in self._parameters:
            return Symbol(self._parameters[name])
        if name in self._letters:
            point = self._point(token)
            if isinstance(point, Coordinate):
                self.coordinates.append((point, token.start, self._last.end))
            return point
        if name in ("pi", "e"):
            return Pi() if name == "pi" else exp(Number(1))
        if name == "frac":
            above = self._enclosed(self._opening(token))
            return above / self._enclosed(self._opening(token))
        arguments = self._arguments(self._opening(token), by_feature=name in _OF_VECTORS or self._by_feature)
        return self._applied(name, arguments, token)

    def _point(self, letter: Token) -> Expression:
        """Read x, z or x′, or one of their coordinates."""
        prime = self._take("′")
        index = self._take_index()
        prime = prime or self._take("′")
        is_kernel = self._vocabulary.points == 2
        if prime and not is_kernel:
            raise self._error("A feature map is written in one point: x1, x2, ….", letter)
        if letter.text == "y" and any(token.text == "z" for token in self._tokens):
            raise self._error("A kernel has two points. Call them x and z.", letter)
        if index and self._next.text == TRANSPOSE:
            raise self._error("Call the second point either z or x′, not both.", letter, self._next)
        is_second = bool(prime) or letter.text != "x"
        count = self._vocabulary.feature_count
        if index is None:
            if self._next.text == "[" or not (is_kernel or count in (1, None)):
                raise self._error(f"Write the coordinates as {letter.text}1, {letter.text}2, ….", letter)
            return WholePoint(is_second) if is_kernel else Coordinate(0)
        number = int(index.text)
        if number < 1:
            raise self._error(f"The coordinates are counted from {letter.text}1.", letter)
        if count is not None and number > count:
            features = f"{count:,} feature{'' if count == 1 else 's'}"
            raise self._error(f"There is no {letter.text}{number}: the data has {features}.", letter)
        return Coordinate(number - 1, is_second)

    def _applied(self, name: str, arguments: list[Expression], start: Token) -> Expression:
        """Return the function of these arguments."""
        counts = _ARGUMENTS[name]
        if len(arguments) not in counts:
            wanted = " or ".join(("one", "two")[count - 1] for count in counts)
            raise self._error(f"{name} takes {wanted} argument{'' if counts == (1,) else 's'}.", start)
        first, *others = arguments
        match name, others:
            case "dot", [second]:
                if is_vector(first) != is_vector(second):
                    raise self._error("An inner product takes two vectors, as in dot(x, z).", start)
                return vectors.inner_product(first, second) if is_vector(first) else first * second
            case "norm", _:
                if others not in ([], [Number(1)], [Number(2)]):
                    raise self._error("The order of a norm is 1 or 2. Write others with sum, abs and max.", start)
                return vectors.norm(first, 1 if others == [Number(1)] else 2)
            case "pow", [exponent]:
                return vectors.power(first, exponent)
            case "min" | "max", [second]:
                return Operation("min" if name == "min" else "max", first, second)
            case "sum" | "min" | "max", _:
                if not is_vector(first):
                    other = "" if name == "sum" else ", or two arguments"
                    raise self._error(f"{name} needs a vector{other}.", start)
                return vectors.total(first) if name == "sum" else Reduction("min" if name == "min" else "max", first)
            case "log2" | "log10", _:
                return Call("log", first) / Call("log", Number(int(name.removeprefix("log"))))
        return Call(cast(FunctionName, name), first)

    # Brackets.

    def _opening(self, function: Token) -> Token:
        if opening := self._take("(", "[", "{"):
            return opening
        raise self._error(f"{function.text} needs brackets around its argument: {function.text}(…).", function)

    def _arguments(self, opening: Token, by_feature: bool) -> list[Expression]:
        with self._nested(BRACKETS[opening.text], by_feature):
            arguments = [self._sum()]
            while self._take(",", ";"):
                arguments.append(self._sum())
        self._close(opening, BRACKETS[opening.text])
        return arguments

    def _enclosed(self, opening: Token) -> Expression:
        with self._nested(BRACKETS[opening.text]):
            inner = self._sum()
        self._close(opening, BRACKETS[opening.text])
        return inner

    def _close(self, opening: Token, closer: str) -> None:
        if self._take(closer):
            return
        if self._next.kind == "end" or self._next.text in BRACKETS.values():
            raise self._error(f"This “{self._typed(opening)}” is never closed.", opening, opening)
        raise self._unexpected()

    @contextmanager
    def _nested(self, closer: str | None = None, by_feature: bool | None = None) -> Iterator[None]:
        if len(self._closers) >= MOST_NESTING:
            raise self._error(f"It is nested too deeply: the limit is {MOST_NESTING} levels.", self._last)
        outer = self._by_feature
        self._closers.append(closer or "".join(self._closers[-1:]))
        self._by_feature = outer if by_feature is None else by_feature
        yield
        self._by_feature = outer
        self._closers.pop()

    # Tokens and slips.

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    @property
    def _last(self) -> Token:
        return self._tokens[max(self._position - 1, 0)]

    def _take(self, *signs: str) -> Token | None:
        if self._next.kind != "sign" or self._next.text not in signs:
            return None
        self._position += 1
        return self._last

    def _take_index(self) -> Token | None:
        if self._next.kind != "index":
            return None
        self._position += 1
        return self._last

    def _typed(self, token: Token) -> str:
        return self._text[token.start : token.end][:30]

    def _error(self, reason: str, first: Token, last: Token | None = None) -> FormulaError:
        """Return the error for the text from `first` to `last`, or to the token that was read last."""
        return FormulaError(reason, first.start, max((last or self._last).end, first.end))

    def _missing_operand(self) -> FormulaError:
        if len(self._tokens) == 1:
            return FormulaError("Nothing is typed.", 0, len(self._text))
        if self._position:
            return self._error(f"Something is missing after “{self._typed(self._last)}”.", self._last)
        return self._error(f"Something is missing before “{self._typed(self._next)}”.", self._next)

    def _unexpected(self) -> FormulaError:
        token = self._next
        if token.text in BRACKETS.values():
            return self._error(f"This “{self._typed(token)}” closes no bracket.", token)
        if token.kind == "number":
            return self._error(f"A sign such as * or ^ is missing before “{self._typed(token)}”.", token)
        return self._error(f"“{self._typed(token)}” does not belong here.", token)

    def _unknown(self, token: Token) -> FormulaError:
        reason = f"“{self._typed(token)}” is not known."
        close = difflib.get_close_matches(token.text.lower(), [name for name in self._names if len(name) > 2], 1, 0.65)
        is_call = self._next.text == "("
        if token.text == "sigma" and "gamma" in self._parameters:
            reason += " Write gamma for 1/(2σ²), as in exp(-gamma*norm(x - z)^2)."
        elif close:
            reason += f" Did you mean {close[0]}?"
        elif is_call:
            of_vectors = _OF_VECTORS if self._vocabulary.points == 2 else ()
            reason += f" The functions are {', '.join((*of_vectors, 'min', 'max', *get_args(FunctionName)))}."
        elif self._vocabulary.points:
            points = "x, z, x1, z1, …" if self._vocabulary.points == 2 else "x1, x2, …"
            reason += f" Use {', '.join((points, *(each.symbol for each in self._vocabulary.parameters)))} and numbers."
        return self._error(reason, token)
