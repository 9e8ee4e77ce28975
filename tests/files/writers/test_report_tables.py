import csv
import io
import math
from fractions import Fraction

from svmstudio.analysis.report_table import ReportTable, ShownNumber, cell_text
from svmstudio.files.writers import report_tables

TABLE = ReportTable(
    "Scores of 50% & more",
    ["name", "μ", "share"],
    [
        ["=A1+1", 0.08000000000000002, ShownNumber(0.965, "96.5%")],
        ["a|b\t<i>", -2.5e-7, ShownNumber(Fraction(1, 8), "1/8")],
        ["007", math.nan, None],
    ],
)


def test_pasted_text_has_a_cell_for_each_value_and_no_formula():
    rows = list(csv.reader(io.StringIO(report_tables.to_tab_separated([TABLE])), csv.excel_tab))
    assert rows[1:] == [["'=A1+1", "0.08", "0.965"], ["a|b <i>", "-2.5e-07", "0.125"], ["007", "", ""]]


def test_html_shows_the_digits_of_the_window_and_tells_text_from_numbers():
    cells = report_tables.to_html_tables([TABLE]).split("<td")[1:]
    assert ["mso-number-format" in cell for cell in cells[:7]] == [True, False, False, True, False, False, True]
    assert ">=A1+1<" in cells[0]
    assert 'x:num="0.965"' in cells[2]
    assert ">96.5%<" in cells[2]
    assert "<i>" not in cells[3]
    assert ">-2.5e-7<" in cells[4]


def test_markdown_and_latex_print_names_letter_for_letter():
    markdown = report_tables.to_markdown_tables([TABLE]).splitlines()
    assert markdown[1] == "| :-- | --: | --: |"
    assert markdown[3] == r"| a\|b \<i\> | −2.5e−7 | 1/8 |"
    latex = report_tables.to_latex_tables([TABLE])
    assert latex.isascii()
    assert r"=A1+1 & $0.08$ & 96.5\% \\" in latex
    assert r"$-2.5\times10^{-7}$ & $1/8$" in latex
    assert r"Scores of 50\% \& more" in latex


def test_a_saved_table_has_exact_numbers(tmp_path):
    report_tables.save_table(tmp_path / "a.csv", TABLE)
    assert (tmp_path / "a.csv").read_text("utf-8-sig").splitlines()[1] == "'=A1+1,0.08000000000000002,0.965"


def test_a_number_with_no_value_is_shown_as_a_dash():
    assert [cell_text(cell) for cell in (None, math.nan, "", math.inf, -3)] == ["—", "—", "", "∞", "−3"]
