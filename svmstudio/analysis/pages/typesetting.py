"""Typesets TeX formulas as SVG."""

from contextlib import suppress

INK = "#010203"
"""The colour that formulas are typeset in, for the window to replace with its own."""
TYPE_SIZE = 20
DISPLAYED = r"\displaystyle "
"""What a written formula begins with if it has a line to itself."""
LONGEST_WRITTEN = 2000
BLANK_SVG = '<svg viewBox="0 0 0 0"/>'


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
                # Even in a line, ziamath sets a sum's sign twice as tall as the text.
                source = tex.replace(r"\sum", r"\Sigma") if is_inline else tex
                svgs[tex] = typeset((source,), inline=is_inline)[source]
    return svgs
