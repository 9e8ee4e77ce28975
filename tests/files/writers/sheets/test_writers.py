from pathlib import Path

import pytest

from svmstudio.analysis.worked.document import MathText, Paragraph, Worksheet, equations
from svmstudio.files.writers.sheets.latex import to_latex
from svmstudio.files.writers.sheets.markdown import to_markdown
from svmstudio.files.writers.sheets.naming import figure_name
from svmstudio.files.writers.sheets.rich_text import TextColumn, to_rich_text
from svmstudio.files.writers.sheets.tex_formulas import tex_of

COLUMN = TextColumn(500, 13, 8, 13, "#000")


def test_users_text_stays_text():
    sheet = Worksheet("", "", (Paragraph((r"<b>50% a_b|$c$ \input",)),))
    assert r"\ensuremath{>}50\% a\_b\ensuremath{|}\$c\$ \textbackslash{}input" in to_latex(sheet)
    assert r"\<b\>50% a\_b\|\$c\$ \\input" in to_markdown(sheet)
    assert r"&lt;b&gt;50% a_b|$c$ \input" in to_rich_text(sheet, COLUMN)


def test_a_formula_is_tex_that_markdown_leaves_alone():
    assert tex_of(MathText("½‖β‖^{2} + μy − |μ^{*}| ≤ β₀")) == (
        r"\tfrac{1}{2}\Vert\beta\Vert^{2} + \mu y - \vert\mu^{\ast}\vert \le \beta_{0}"
    )


def test_a_primed_coordinate_can_be_squared():
    assert tex_of(MathText("x′_{1}^{2}")) == "x'_{1}{}^{2}"


def test_a_long_vector_can_break_across_lines_and_a_point_cannot():
    long, points = (Worksheet("", "", (equations(text),)) for text in (f"μ = ({'0.125, ' * 9}0)", "(1, 2)" * 9))
    assert (to_latex(long).count("allowbreak"), to_latex(points).count("allowbreak")) == (9, 0)
    assert ("0.125, 0" in to_rich_text(long, COLUMN), "1, 2" in to_rich_text(points, COLUMN)) == (True, False)


def test_a_fraction_on_one_line_is_bracketed_where_it_multiplies():
    text = to_rich_text(Worksheet("", "", (equations(r"\frac{1}{2}x_{1}+\frac{3}{4}"),)), COLUMN)
    assert "(1/2)<i>x</i><sub>1</sub>+3/4" in text


@pytest.mark.parametrize("names", [("问题.tex", "答案.tex"), ("a b.md", "a_b.md"), ("week-1.md", "week 1.md")])
def test_two_sheets_never_share_a_figure(names):
    first, second = (figure_name(Path(name)) for name in names)
    assert first != second
    assert (first + second).isascii()
    assert " " not in first + second
