"""Typesets TeX formulas as SVG."""

INK = "#010203"
"""The colour that formulas are typeset in, for the window to replace with its own."""
TYPE_SIZE = 20


def typeset(formulas: tuple[str, ...]) -> dict[str, str]:
    """Return each TeX formula as an SVG whose baseline is y = 0."""
    import ziamath

    # Qt's SVG renderer has no <symbol>.
    ziamath.config.svg2 = False
    return {tex: ziamath.Latex(tex, size=TYPE_SIZE, color=INK).svg() for tex in formulas}
