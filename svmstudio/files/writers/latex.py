"""Users' text and our numbers, made safe for a plain pdfLaTeX document."""

import unicodedata
from collections.abc import Container, Sequence

from svmstudio.core.numbers import show

# A longer table breaks across pages.
_MOST_ROWS_ON_A_PAGE = 40

# Unicode names these letters as LaTeX does.
_GREEK = {letter: unicodedata.name(letter).split()[-1] for letter in "αβγδζηθικμνξπρστυφχψωΓΔΘΞΠΣΥΦΨΩ"}
MATHS = {
    **{letter: f"\\{name.lower() if letter.islower() else name.title()}" for letter, name in _GREEK.items()},
    "λ": r"\lambda", "Λ": r"\Lambda", "ς": r"\varsigma", "ᴅ": "{}_{D}",
    **{mark: f"{{}}_{{{plain}}}" for mark, plain in zip("₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖ", "0123456789+-ijk", strict=True)},
    **{mark: f"{{}}^{{{plain}}}" for mark, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵈᵏᵀ", "0123456789+-dkT", strict=True)},
    "ο": "o", "ε": r"\varepsilon", "µ": r"\mu", "−": "-", "±": r"\pm", "·": r"\cdot", "×": r"\times", "÷": r"\div",
    "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "∞": r"\infty", "‖": r"\|", "√": r"\surd",
    "⟨": r"\langle", "⟩": r"\rangle", "→": r"\to", "∈": r"\in", "′": "{}'", "°": r"{}^\circ", "½": r"\frac{1}{2}",
    "<": "<", ">": ">", "|": "|",
}  # fmt: skip
_TEXT = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"\\ensuremath{{{command}}}" for character, command in MATHS.items()},
    # Braces stop `\\` from taking these as its options, and dashes and quotes from joining into ligatures.
    **{character: f"{{{character}}}" for character in "[]*"},
    "-": "-{}", "`": r"\`{}", "'": "'{}", '"': r"\texttt{\char34}",
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "–": "--{}", "—": "---{}", "‘": "`{}", "’": "'{}", "“": "``{}", "”": "''{}", "…": r"\ldots{}",
    "ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ø": r"\o{}", "Ø": r"\O{}",
    "ł": r"\l{}", "Ł": r"\L{}", "ı": r"\i{}", "£": r"\pounds{}", "€": r"\texteuro{}", "§": r"\S{}",
}  # fmt: skip
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d", "\u0327": "c",
}  # fmt: skip


def escape(text: str) -> str:
    """Return ASCII LaTeX that prints this text on one line, and needs no package.

    A character that pdfLaTeX has no glyph for is printed as its code point, rather than stopping the run.
    """
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def number(value: float | None, digits: int = 4) -> str:
    """Return the value for maths mode, with the digits that the window shows."""
    return shown_number(show(value, digits))


def shown_number(text: str) -> str:
    """Return a number that the window shows, such as "−2.5e−7", for maths mode."""
    mantissa, _, exponent = text.replace("−", "-").partition("e")
    if exponent:
        return f"{mantissa}\\times10^{{{exponent}}}"
    return mantissa.replace("∞", r"\infty").replace("—", r"\mbox{---}")


def package_comment(row_count: int) -> str:
    """Return the comment that says what a `centred_table` with so many rows needs."""
    return r"% Needs \usepackage{longtable}." if row_count > _MOST_ROWS_ON_A_PAGE else "% Needs no package."


def centred_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: Container[int], caption: str
) -> list[str]:
    """Return the lines of a table whose cells and caption are already LaTeX. Columns of text are aligned left."""
    is_long = len(rows) > _MOST_ROWS_ON_A_PAGE
    environment = "longtable" if is_long else "tabular"
    alignments = "".join("l" if column in text_columns else "r" for column in range(len(header)))
    first, *others = (" & ".join(row) + r" \\" for row in (header, *rows))
    return [
        r"\begin{center}",
        rf"\begin{{{environment}}}{{{alignments}}}",
        rf"\hline {first} \hline" + (r" \endhead" if is_long else ""),
        *others,
        r"\hline",
        rf"\end{{{environment}}}\par\smallskip",
        caption,
        r"\end{center}",
    ]


def _character(character: str) -> str:
    """Return one character's LaTeX: from the table, as itself, as a letter with accents, or as its code point."""
    if character in _TEXT:
        return _TEXT[character]
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    base, *marks = list(unicodedata.normalize("NFD", character))
    if not (marks and base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks)):
        return f"{{[U+{ord(character):04X}]}}"
    for mark in marks:
        base = f"\\{_ACCENTS[mark]}{{{base}}}"
    return base
