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
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

RULES = (
    "emphasis", "strikethrough", "backticks", "escape", "entity", "newline", "list", "table", "heading", "blockquote",
)  # fmt: skip
# As in Pandoc, a formula in a line has no space just inside its dollars and no digit after them, so "$5 or $6" is text.
_FORMULA = re.compile(r"\$\$((?:\\.|[^$\\])+)\$\$|\$(?!\s)((?:\\.|[^$\\])+)(?<!\s)\$(?!\d)", re.DOTALL)
_PUNCTUATION = re.compile(r"[.,:;?!)”]+(?![^\W_])")
_FORMULA_OR_ESCAPE = re.compile(rf"{_FORMULA.pattern}|\\.", re.DOTALL)
_NESTING = re.compile(r"\\left\b|\\right\b|\\begin\b|\\end\b|\\.|[{}]")
# The parser replaces this character in what it reads, so it can mark the places of formulas and numbers.
_PLACE = "\0"
# Longer words are cut, since laying them out would pause the window. A token is a run of text, a formula, a line break,
# or the start or end of something such as a paragraph or a table's cell.
MOST_CHARACTERS = 10_000
MOST_TOKENS = 800
CUT_REMARK = "<p><em>… The rest is too long to show.</em></p>"


@dataclass(frozen=True)
class CaptionFormula:
    tex: str
    """It holds a live number only where it cannot be cut at that number, as inside a fraction."""


@dataclass(frozen=True)
class CaptionNumber:
    written: str


CaptionPiece = str | CaptionFormula | CaptionNumber
"""A string is HTML."""


@lru_cache(maxsize=4096)
def caption_pieces(markdown: str) -> tuple[CaptionPiece, ...]:
    """Return the words as HTML, cut at each formula and live number. Words that are too long end in CUT_REMARK."""
    parser = _parser()
    tokens = parser.parse(markdown[:MOST_CHARACTERS])
    is_cut = _drop_excess(tokens) or len(markdown) > MOST_CHARACTERS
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
    return (*pieces, CUT_REMARK) if is_cut else tuple(pieces)


def _drop_excess(tokens: "list[Token]") -> bool:
    """Keep the first MOST_TOKENS tokens, counting those within each, and return whether there were more."""
    room = MOST_TOKENS
    for index, block in enumerate(tokens):
        children = block.children or []
        if len(children) >= room:
            del children[room:], tokens[index + 1 :]
            return True
        room -= 1 + len(children)
    return False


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


@lru_cache(maxsize=4096)
def caption_in_notation(text: str, notation: Notation) -> str:
    """Return words that were written with β, β₀ and μ, as letters or in TeX, in the chosen symbols."""

    def respelled(formula: re.Match[str]) -> str:
        if not formula.lastindex:
            return formula[0]
        dollars = "$$" if formula[1] else "$"
        tex = (formula[1] or formula[2]).replace(r"\beta_{0}", r"\beta_0")
        return dollars + tex_in_notation(tex, notation).strip() + dollars

    if notation == "statistics":
        return text
    shown = _FORMULA_OR_ESCAPE.sub(respelled, text[:MOST_CHARACTERS])
    return in_notation(shown, notation) + text[MOST_CHARACTERS:]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero", {"breaks": True}).enable(RULES)
    parser.inline.ruler.before("escape", "insert", _read_insert)
    parser.core.ruler.after("block", "limit", _limit_blocks)
    return parser


def _limit_blocks(state: "StateCore") -> None:
    """Spare the parser the insides of blocks that will not be shown. A few lines can ask for 65,000 table cells."""
    del state.tokens[MOST_TOKENS + 1 :]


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
            pieces[-1] = CaptionFormula(pieces[-1].tex + (mark[0] if mark[0] in ".," else rf"\text{{{mark[0]}}}"))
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
