"""Typesets TeX formulas as SVG."""

import re
from contextlib import suppress

INK = "#010203"
"""The colour that formulas are typeset in, for the window to replace with its own."""
TYPE_SIZE = 20
DISPLAYED = r"\displaystyle "
"""What a written formula begins with if it has a line to itself."""
LONGEST_WRITTEN = 2000
BLANK_SVG = '<svg viewBox="0 0 0 0"/>'
_LARGE_OPERATOR = re.compile(r"\\(?:sum|prod)(?=\s*_)")
# Words in \text{…} are matched too, so that they are passed over.
_SIGN = re.compile(r"\\text\w*\{[^{}]*\}|((?:[=(\[,<>]|\\(?:[lgn]eq?|approx))\s*)([-+−]|\\pm\b)")


def typeset(formulas: tuple[str, ...], *, inline: bool = False) -> dict[str, str]:
    """Return each TeX formula as an SVG whose baseline is y = 0."""
    import ziamath

    # Qt's SVG renderer has no <symbol>.
    ziamath.config.svg2 = False
    return {tex: ziamath.Latex(tex, size=TYPE_SIZE, color=INK, inline=inline).svg() for tex in formulas}


def typeset_written(formulas: tuple[str, ...]) -> dict[str, str]:
    """Typeset formulas that a user wrote. One that is too long or has a slip is blank, and spoils no other."""
    svgs = dict.fromkeys(formulas, BLANK_SVG)
    for tex in formulas:
        if len(tex) <= LONGEST_WRITTEN:
            # The errors of ziamath and its parsers have no common class.
            with suppress(Exception):
                is_inline = not tex.startswith(DISPLAYED)
                source = _for_ziamath(tex, is_inline=is_inline)
                svgs[tex] = typeset((source,), inline=is_inline)[source]
    return svgs


def _for_ziamath(tex: str, *, is_inline: bool) -> str:
    """Return the formula in a spelling that ziamath sets as TeX would."""
    # Even in a line, it sets a sum's sign twice as tall as the text.
    if is_inline:
        tex = tex.replace(r"\sum", r"\Sigma")
    # Brackets round a sum that has only a subscript come out a hundred lines tall.
    tex = _LARGE_OPERATOR.sub(r"\g<0>\\limits", tex)
    # It spaces the sign in "y = −1" as if it were a subtraction.
    return _SIGN.sub(lambda match: f"{match[1]}{{{match[2]}}}" if match[2] else match[0], tex)
