import shutil
import subprocess

import pytest

from svmstudio.files.writers.latex import escape, number
from tests.files.projects import AWKWARD_TEXT


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50% of a_b", r"50\% of a\_b"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("Ade\u0301lie", r"Ad\'{e}lie"),
        ("μ₁", r"\ensuremath{\mu}\ensuremath{{}_{1}}"),
        ("a\n\nb", "a  b"),
        ("長", "{[U+9577]}"),
    ],
)
def test_escape(text, expected):
    assert escape(text) == expected


def test_number():
    assert [number(v) for v in (-0.5, 1.23456e-9, float("inf"))] == ["-0.5", r"1.235\times10^{-9}", r"\infty"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_any_text_compiles_with_no_package(tmp_path):
    alphabet = "".join(map(chr, [*range(0x250), *range(0x370, 0x400), *range(0x1E00, 0x2300)]))
    lines = [*AWKWARD_TEXT, "[1cm]", *(alphabet[i : i + 8] for i in range(0, len(alphabet), 8))]
    body = "\\\\\n".join(f"{escape(line)}." for line in lines)
    (tmp_path / "a.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "ascii")
    run = subprocess.run(["pdflatex", "-halt-on-error", "-draftmode", "a.tex"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout[-600:]
