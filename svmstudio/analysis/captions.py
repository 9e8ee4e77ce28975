"""A scene's words: Markdown, with formulas in TeX between dollar signs and live numbers in double braces.

Only the rules for the look of text are turned on. HTML, links and images stay text, so nothing can be loaded or run.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from svmstudio.analysis.formulation_tex import tex_in_notation
from svmstudio.analysis.live_numbers import LIVE_NUMBER, NUMBERS
from svmstudio.analysis.typesetting import DISPLAYED
from svmstudio.project.notation import Notation, in_notation

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

RULES = (
    "emphasis", "strikethrough", "backticks", "escape", "entity", "newline", "list", "table", "heading", "blockquote",
)  # fmt: skip
# As in Pandoc, a formula in a line has no space just inside its dollars and no digit after them, so "$5 or $6" is text.
_FORMULA = re.compile(r"\$\$((?:\\.|[^$\\])+)\$\$|\$(?!\s)((?:\\.|[^$\\])+)(?<!\s)\$(?!\d)", re.DOTALL)
_PUNCTUATION = re.compile(r"[.,](?!\S)")
_NESTING = re.compile(r"\\left\b|\\right\b|\\begin\b|\\end\b|\\.|[{}]")
# The parser replaces this character in what it reads, so it can mark the places of formulas and numbers.
_PLACE = "\0"


@dataclass(frozen=True)
class CaptionFormula:
    tex: str
    """It holds a live number only where it cannot be cut at that number, as inside a fraction."""


@dataclass(frozen=True)
class CaptionNumber:
    written: str


CaptionPiece = str | CaptionFormula | CaptionNumber
"""A string is HTML."""


@lru_cache(maxsize=512)
def caption_pieces(markdown: str) -> tuple[CaptionPiece, ...]:
    """Return the words as HTML, cut at each formula and live number."""
    parser = _parser()
    tokens = parser.parse(markdown)
    inserts: list[list[CaptionPiece]] = []
    for token in (child for block in tokens for child in block.children or ()):
        if token.type == "insert":
            inserts.append(token.meta["pieces"])
            token.type = "text"
            token.content = _PLACE
    rendered = parser.renderer.render(tokens, parser.options, {})
    # A line does not break between a symbol and its value.
    first, *rest = rendered.replace(f" = {_PLACE}", f"&nbsp;=&nbsp;{_PLACE}").split(_PLACE)
    pieces: list[CaptionPiece] = [first]
    for insert, html in zip(inserts, rest, strict=True):
        pieces += [*insert, html]
    return tuple(pieces)


def numbers_in_formula(tex: str) -> list[re.Match[str]]:
    """Return the live numbers in a formula. Other double braces are TeX's own."""
    found = LIVE_NUMBER.finditer(tex)
    return [match for match in found if re.split("[ :]", match[1].removeprefix("given "))[0] in NUMBERS]


def numbers_in(markdown: str) -> list[str]:
    """Return each live number in the words, as it is written."""
    found = []
    for piece in caption_pieces(markdown):
        if isinstance(piece, CaptionNumber):
            found.append(piece.written)
        elif isinstance(piece, CaptionFormula):
            found += [match[1] for match in numbers_in_formula(piece.tex)]
    return found


def caption_in_notation(text: str, notation: Notation) -> str:
    """Return words that were written with β, β₀ and μ, as letters or in TeX, in the chosen symbols."""

    def respelled(formula: re.Match[str]) -> str:
        dollars = "$$" if formula[1] else "$"
        tex = (formula[1] or formula[2]).replace(r"\beta_{0}", r"\beta_0")
        return dollars + tex_in_notation(tex, notation).strip() + dollars

    return text if notation == "statistics" else in_notation(_FORMULA.sub(respelled, text), notation)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"breaks": True}).enable(RULES)
    parser.inline.ruler.before("escape", "insert", _read_insert)
    return parser


def _read_insert(state: "StateInline", silent: bool) -> bool:
    """The parser's rule for a formula or a live number."""
    pieces: list[CaptionPiece]
    if match := LIVE_NUMBER.match(state.src, state.pos, state.posMax):
        pieces = [CaptionNumber(match[1])]
    elif not (match := _FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    elif match[1]:
        pieces = ['<div align="center">', *_cut_at_numbers(match[1].strip(), DISPLAYED), "</div>"]
    else:
        # Qt may break a line after any formula, so the punctuation that follows is typeset with it.
        mark = _PUNCTUATION.match(state.src, match.end(), state.posMax)
        pieces = _cut_at_numbers(match[2], "")
        if mark and isinstance(pieces[-1], CaptionFormula):
            pieces[-1] = CaptionFormula(pieces[-1].tex + mark[0])
            match = mark
    if not silent:
        state.push("insert", "", 0).meta["pieces"] = pieces
    state.pos = match.end()
    return True


def _cut_at_numbers(tex: str, style: str) -> list[CaptionPiece]:
    """Cut a formula at its outermost live numbers, so that it need not be typeset again when they change."""
    pieces: list[CaptionPiece] = []
    start = 0
    for match in numbers_in_formula(tex):
        before = tex[start : match.start()]
        marks = _NESTING.findall(before)
        depth = sum((mark in ("{", r"\left", r"\begin")) - (mark in ("}", r"\right", r"\end")) for mark in marks)
        is_operand = before.rstrip().endswith(("^", "_", r"\sqrt")) or tex[match.end() :].startswith(("^", "_"))
        if not (depth or is_operand):
            pieces += [CaptionFormula(style + before)] if before.strip() else []
            pieces.append(CaptionNumber(match[1]))
            start = match.end()
    return [*pieces, CaptionFormula(style + tex[start:])] if tex[start:].strip() else pieces
