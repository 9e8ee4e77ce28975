"""Typesets TeX formulas as SVG."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

INK = "#010203"
"""The colour that formulas are typeset in, for the window to replace with its own."""
TYPE_SIZE = 20
DISPLAYED = r"\displaystyle "
"""What a written formula begins with if it has a line to itself."""
LONGEST_WRITTEN = 2000
# ziamath's work doubles with each level of nesting, so a short formula can take years. This many lines take a second.
MOST_LINES_RUN = 6_000_000
# A box of a million units or more on a side, or of none that is finite.
_HUGE_BOX = re.compile(r'viewBox="[^"]*(?:inf|nan|e\+|(?<![.\d])\d{7})')
# A command that the converter does not know stays in its MathML as it was typed.
_UNKNOWN_COMMAND = re.compile(r"\\[A-Za-z]")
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
    """Typeset formulas that a user wrote. One that is too much work or has a slip is blank, and spoils no other."""
    from ziamath.tex import tex2mml

    # The first use of ziamath loads its font, which must not count as a formula's work.
    typeset(("x",))
    svgs = dict.fromkeys(formulas, BLANK_SVG)
    for tex in formulas:
        if len(tex) <= LONGEST_WRITTEN:
            # The errors of ziamath and its parsers have no common class.
            with suppress(Exception, _TooMuchWork), _work_limited():
                is_inline = not tex.startswith(DISPLAYED)
                source = _for_ziamath(tex, is_inline=is_inline)
                svg = typeset((source,), inline=is_inline)[source]
                svgs[tex] = BLANK_SVG if _HUGE_BOX.search(svg) or _UNKNOWN_COMMAND.search(tex2mml(source)) else svg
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


class _TooMuchWork(BaseException):
    """It is no Exception, so that ziamath's own handlers let it pass."""


@contextmanager
def _work_limited() -> Iterator[None]:
    """Interrupt the block after MOST_LINES_RUN lines of Python. Unlike a time limit, this is alike on any machine."""
    left = MOST_LINES_RUN

    def count(*_: object) -> Callable[..., Any]:
        nonlocal left
        left -= 1
        if not left:
            raise _TooMuchWork
        return count

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(tracer)
