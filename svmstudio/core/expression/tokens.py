"""Typed text as tokens. The many ways to write one thing, such as `**` and `^` or `x₁` and `x_1`, become one here."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from svmstudio.core.errors import FormulaError

MOST_CHARACTERS = 1000
MOST_TOKENS = 300

BRACKETS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩"}
TRANSPOSE = "ᵀ"
# Between the brackets of these functions, a comma separates arguments and is no decimal comma.
_TWO_ARGUMENTS = ("dot", "min", "max", "norm", "pow")

_SIGNS = {
    spelling: sign
    for sign, spellings in {
        "-": "- − – — ‐ ‑",
        "+": "+",
        "*": r"* × ∗ .* \times",
        "·": r"· ⋅ • ∙ \cdot",
        "@": "@",
        "/": "/ ÷ ⁄ ∕ ./",
        "^": "^ ** ˆ .^",
        "‖": r"‖ ∥ \| \lVert \rVert \Vert",
        "|": r"| \lvert \rvert",
        "⟨": r"⟨ < 〈 \langle",
        "⟩": r"⟩ > 〉 \rangle",
        "′": "′ ' ’ ´",
        TRANSPOSE: r"ᵀ ⊤ ^T ^{T} .T ^⊤ ^\top ^{\top}",
        **{sign: sign for sign in "()[]{},;√"},
    }.items()
    for spelling in spellings.split()
}
_SYNONYMS = {"ln": "log", "π": "pi", "σ": "sigma", "minimum": "min", "maximum": "max", "power": "pow", "inner": "dot"}
_PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵈ₀₁₂₃₄₅₆₇₈₉−–", "0123456789-+d0123456789--")

_EXPONENT = r"(?:[eE][-+−–]?[0-9]+)?"
_WITH_DECIMAL_COMMA = re.compile(rf"(?:[0-9]+,[0-9]+|[0-9]+,$|^,[0-9]+){_EXPONENT}")
_TOKEN = re.compile(
    rf"""(?P<space>[\s$\u200b\u2061\ufeff]+ | \\(?:left|right|[,;!\ ]) | (?:np|numpy|math)\.(?:linalg\.)?)
    | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT})
    | (?P<sign>{"|".join(map(re.escape, sorted(_SIGNS, key=len, reverse=True)))})
    | (?P<point>\.(?=\ *[xyzXYZ(]))
    | (?P<raised>[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+ | ᵈ)
    | (?P<index>[₀-₉]+ | _[0-9]+ | _\{{[0-9]+\}})
    | (?P<fraction>[¼-¾⅐-⅞])
    | (?P<sum>[Σ∑])
    | (?P<word>coef0 | log10 | log2 | \\?[A-Za-zα-ω]+)""",
    re.VERBOSE,
)
# What may stand before the formula, as in `K(x, z) =`.
_HEADING = re.compile(r"\s*[A-Za-zκφϕΦ]{1,3}\s*(?:\([^()=]{0,20}\))?\s*:?=")


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "name", "sign", "index", "end"]
    text: str
    """In its one standard spelling."""
    start: int
    end: int


def tokenised(text: str, names: Sequence[str], is_list: bool, has_heading: bool) -> list[Token]:
    """Return the tokens of the text, and one more for its end. Letters that run together are split into `names`."""
    if len(text) > MOST_CHARACTERS:
        raise FormulaError(f"It is too long: the limit is {MOST_CHARACTERS:,} characters.", MOST_CHARACTERS, len(text))
    heading = _HEADING.match(text) if has_heading else None
    position = heading.end() if heading else 0
    tokens: list[Token] = []
    # For the whole text and for each open bracket: whether a comma there separates things.
    separates = [is_list and ";" not in text]
    while position < len(text):
        found = _WITH_DECIMAL_COMMA.match(text, position)
        # No list has the entry 0, so `0,5` is one number there too.
        if found and (not separates[-1] or (len(separates) == 1 and _starts_entry_with_zero(tokens, found))):
            new = [_decimal_with_comma(found)]
        elif (found := _TOKEN.match(text, position)) is None:
            raise FormulaError(f"“{text[position]}” has no meaning here.", position, position + 1)
        elif found.lastgroup == "number" and _is_index(tokens, text, position):
            found = re.compile("[0-9]+").match(text, position) or found
            new = [Token("index", found[0], *found.span())]
        else:
            new = list(_tokens_of(found, names))
        for token in new:
            if token.text in BRACKETS:
                is_call = bool(tokens) and tokens[-1].text in _TWO_ARGUMENTS
                separates.append(is_call or token.text == "⟨" or (not tokens and separates[0]))
            elif token.text in BRACKETS.values() and len(separates) > 1:
                separates.pop()
            tokens.append(token)
        if len(tokens) > MOST_TOKENS:
            raise FormulaError(
                f"It is too long: the limit is {MOST_TOKENS} numbers, names and signs.", position, len(text)
            )
        position = found.end()
    return [*_with_transposes(tokens), Token("end", "", len(text), len(text))]


def _starts_entry_with_zero(tokens: list[Token], found: re.Match[str]) -> bool:
    return found[0].startswith("0,") and not (tokens and tokens[-1].text in ("x", "^"))


def _is_index(tokens: list[Token], text: str, position: int) -> bool:
    """Return whether a number here is that of a coordinate, as in `x1` or `x′1`."""
    follows_point = bool(tokens) and tokens[-1].end == position and tokens[-1].text in ("x", "y", "z", "′")
    return follows_point and text[position] != "."


def _decimal_with_comma(found: re.Match[str]) -> Token:
    typed = found[0].translate(_PLAIN)
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", typed):
        raise FormulaError(
            f"“{typed}” could be {typed.replace(',', '')} or {typed.replace(',', '.')}. Type one of those.",
            *found.span(),
        )
    return Token("number", typed.replace(",", "."), *found.span())


def _tokens_of(found: re.Match[str], names: Sequence[str]) -> Iterator[Token]:
    typed = found[0].translate(_PLAIN)
    span = found.span()
    match found.lastgroup:
        case "number":
            yield Token("number", typed, *span)
        case "sign":
            yield Token("sign", _SIGNS[found[0]], *span)
        case "point":
            # Without a raised dot on the keyboard, x·z is typed as x.z.
            yield Token("sign", "·", *span)
        case "index":
            yield Token("index", typed.strip("_{}"), *span)
        case "sum":
            yield Token("name", "sum", *span)
        case "raised":
            yield Token("sign", "^", *span)
            if typed[0] in "+-":
                yield Token("sign", typed[0], *span)
            yield Token("name" if typed == "d" else "number", typed.lstrip("+-"), *span)
        case "fraction":
            above, below = unicodedata.normalize("NFKC", typed).split("⁄")
            if found.string[: found.start()].rstrip()[-1:].isdecimal():
                raise FormulaError(f"Put + or * before “{typed}”.", *span)
            for part in ("(", above, "/", below, ")"):
                yield Token("number" if part.isdigit() else "sign", part, *span)
        case "word":
            yield from _names_in(typed.lstrip("\\"), found.end(), names)


def _names_in(word: str, end: int, names: Sequence[str]) -> list[Token]:
    """Return the names that a word is made of, as in `xz` or `γx`, or else the whole word as one unknown name."""
    start = end - len(word)
    spellings = {name: name for name in names} | {other: name for other, name in _SYNONYMS.items() if name in names}
    pattern = "|".join(sorted(spellings, key=len, reverse=True))
    # A capital D or R would be some other quantity, but Exp and X are exp and x.
    lowered = word if word in ("D", "R", "E") else word.lower()
    parts = list(re.finditer(pattern, lowered))
    if "".join(part[0] for part in parts) != lowered:
        return [Token("name", _SYNONYMS.get(word, word), start, end)]
    return [Token("name", spellings[part[0]], start + part.start(), start + part.end()) for part in parts]


def _with_transposes(tokens: list[Token]) -> list[Token]:
    """Read a prime as MATLAB's transpose, as in `x'*z`, where the second point has a letter of its own."""
    if not any(token.kind == "name" and token.text in ("y", "z") for token in tokens):
        return tokens
    return [replace(token, text=TRANSPOSE) if token.text == "′" else token for token in tokens]
