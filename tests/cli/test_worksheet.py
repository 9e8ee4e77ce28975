import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from svmstudio.cli.main import main

ODD_HEADER = "50% _a$b$ <b>,größe & {x}|,y\n"
QUADRATIC = ["--kernel", "poly", "--degree", "2", "-C", "inf", "--scale", "none"]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture
def twenty(tmp_path, qapp):
    x = np.random.default_rng(1).integers(-5, 6, (20, 2))
    path = tmp_path / "ring.csv"
    path.write_text(ODD_HEADER + "".join(f"{a},{b},{int(a * a + b * b > 18)}\n" for a, b in x), "utf-8")
    return str(path)


@needs("pdflatex")
def test_latex_compiles_and_fits_the_page(twenty, tmp_path):
    assert main(["worksheet", twenty, *QUADRATIC, "-o", str(tmp_path / "week 1.tex")]) == 0
    run = subprocess.run(["pdflatex", "-halt-on-error", "week 1.tex"], cwd=tmp_path, capture_output=True, check=True)
    assert b"Overfull" not in run.stdout


@needs("pdftotext")
def test_the_pdf_holds_the_steps_within_its_margins(twenty, tmp_path):
    assert main(["worksheet", twenty, *QUADRATIC, "-o", str(tmp_path / "sheet.pdf")]) == 0

    def text(*area):
        command = ["pdftotext", "-enc", "UTF-8", *area, "sheet.pdf", "-"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True, encoding="utf-8").stdout

    assert "50% _a$b$ <b>" in text()
    assert "191380/3279041" in text()
    assert not text("-x", "552", "-y", "0", "-W", "50", "-H", "842").strip()


def test_the_question_sheets_figure_is_the_same_whatever_the_solution(tmp_path, qapp):
    (tmp_path / "a.csv").write_text("x1,x2,y\n0,1,-1\n0,-1,-1\n2,0,1\n-1,0,1\n")

    def below_the_caption(cost, *options):
        assert main(["worksheet", str(tmp_path / "a.csv"), "-C", cost, *options, "-o", str(tmp_path / "a.md")]) == 0
        with Image.open(tmp_path / "a-sheet-figure.png") as image:
            return np.array(image)[200:]

    assert np.array_equal(below_the_caption("1", "--questions"), below_the_caption("9", "--questions"))
    assert not np.array_equal(below_the_caption("1"), below_the_caption("9"))


def test_an_exercise_needs_no_file(tmp_path, qapp):
    path = tmp_path / "e.md"
    assert main(["worksheet", "--exercise", "soft", "--seed", "3", "--notation", "data_mining", "-o", str(path)]) == 0
    assert path.read_text("utf-8").startswith("# Soft margin, exercise 3")
    assert r"\alpha_{1} = \frac{3}{10}" in path.read_text("utf-8")


def test_each_student_gets_several_problems_and_the_key_has_their_answers(tmp_path, qapp, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.csv").write_text("x1,x2,y\n0,0,-1\n2,2,1\n3,4,1\n")
    options = "own.csv --kernel linear -C inf --add smo --ask support,width --ask smo --separate -o week.md"
    assert main(["worksheet", *options.split(), "--versions", "A/da*; A?da*", "--title", "Week 5"]) == 0
    questions = (tmp_path / "week.md").read_text("utf-8")
    assert questions.count("# Week 5") == questions.count("## Problem 2: Steps of SMO") == 2
    assert r"**Questions · A/da\***" in questions
    assert "Trial" not in questions
    assert (tmp_path / "week-key.md").read_text("utf-8").count("2. The margin’s width: ") == 2
    first, second = sorted((tmp_path / "week-versions").glob("*.md"))
    for own in (first, second):
        text = own.read_text("utf-8")
        assert text in questions
        assert [(own.parent / name).exists() for name in re.findall(r"\((week-.*png)\)", text)] == [True, True]


def test_pairs_and_a_new_point_add_their_questions(tmp_path, qapp, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("x1,x2,y\n0,0,no\n2,2,yes\n")
    assert (
        main(
            [
                "worksheet",
                *["a.csv", "--kernel", "linear", "-C", "inf", "--pair", "2,1", "--point", "1/2,0", "-o", "a.md"],
            ]
        )
        == 0
    )
    text = (tmp_path / "a.md").read_text("utf-8")
    assert "$(i, j) = (2, 1)$" in text
    assert "class is −1, “no”." in text


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--exercise hard --add soft --add poly --ask smo --ask kkt -o a.md", "once for each"),
        ("--exercise hard --worked -o a.md", "--versions"),
        ("--exercise hard --add soft --pair 1,9 -o a.md", "Problem 1: A pair"),
        ("--exercise hard --pair 1,2 --versions 2 -o a.md", "in place of --pair"),
        ("--exercise hard -o a.doc", ".pdf"),
        ("--exercise hard -C 2 -o a.md", "own points"),
        ("-o a.md", "data file"),
    ],
)
def test_bad_requests_are_refused(words, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["worksheet", *words.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_versions_have_a_random_seed_that_is_printed_and_makes_them_again(tmp_path, qapp, capsys):
    def versions(*options):
        assert main(["worksheet", "--exercise", "hard", "--versions", "2", "-o", str(tmp_path / "a.md"), *options]) == 0
        return re.findall(r"--seed (\d+)", capsys.readouterr().out), (tmp_path / "a.md").read_text("utf-8")

    (seed,), sheet = versions()
    assert versions()[0] != [seed]
    assert versions("--seed", seed) == ([], sheet)
