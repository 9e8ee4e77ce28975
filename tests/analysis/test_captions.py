"""A scene's words: their markup, and their live numbers."""

from dataclasses import replace

import pytest

from svmstudio.analysis import scenes
from svmstudio.analysis.analyst import Analysis
from svmstudio.analysis.captions import CaptionFormula, CaptionNumber, caption_in_notation, caption_pieces, numbers_in
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.live_numbers import NUMBERS, LiveNumbers
from svmstudio.analysis.readouts import READOUT_TITLES, shown_readouts
from svmstudio.analysis.typesetting import BLANK_SVG, typeset_written
from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.lessons.authoring import EIGHT_POINTS, HARD, WITH_STRAY, linear
from svmstudio.project.project import Project
from svmstudio.project.scenes import Question

EIGHT = Project(EIGHT_POINTS, HARD)


def solved(project):
    return Frame.of(project, Analysis(fit(project.data, project.settings)))


def test_formulas_and_numbers_are_cut_out_of_the_markdown():
    assert caption_pieces("**Wide**: $a*b*c = {{width}}$, $5 or $6") == (
        "<p><strong>Wide</strong>: ", CaptionFormula("a*b*c = "), CaptionNumber("width"), ", $5 or $6</p>\n",
    )  # fmt: skip


@pytest.mark.parametrize("tex", [r"\frac{2}{ {{norm}} }", "{{norm}}^2", r"\left( {{norm}} \right)", "x^{{a}}"])
def test_a_formula_is_not_cut_where_that_would_break_it(tex):
    assert caption_pieces(f"${tex}$")[1] == CaptionFormula(tex)
    assert numbers_in(f"${tex}$") == ["norm"] * ("norm" in tex)


@pytest.mark.parametrize(
    "text",
    ['<img src="a.png">', "![a](a.png)", "[a](a.html)", "<file:a>", "[a]: a.png\n\n![a]", "&lt;img src=a&gt;", "`<a>`"],
)
def test_nothing_becomes_a_link_or_an_image(text):
    (html,) = caption_pieces(text)
    assert "<img" not in html
    assert "<a" not in html


def test_a_formula_with_a_slip_spoils_no_other_and_none_refers_to_a_file():
    svgs = typeset_written(("x^", "x^2", r"\includegraphics{a.png}\href{a.html}{b}", "x" * 3000))
    assert [svg == BLANK_SVG for svg in svgs.values()] == [True, False, False, True]
    assert not any("href" in svg or "<image" in svg for svg in svgs.values())


def test_the_notation_reaches_letters_and_formulas():
    text = r"β₀ and μ: $\beta_{0} + x^T\beta$, $\mu_i$"
    assert " ".join(caption_in_notation(text, "data_mining").split()) == r"b and α: $b + x^T w$, $\alpha_i$"


def test_numbers_are_read_and_formatted():
    text = (
        "{{width}} {{width:1}} {{width:fraction}} {{mu 6:fraction}} {{weights}} {{point 6}} {{slack 2}} {{between 1 2}}"
    )
    assert LiveNumbers(solved(EIGHT)).filled(text) == "2.828 2.8 2.828 1/12 (0.5, 0.5) (−1, 3) 0 2"


@pytest.mark.parametrize("written", ["wide", "mu", "mu 1 2", "mu 99", "width:x", "gamma", "rho", "cost", "probe"])
def test_a_number_that_the_model_lacks_says_why(written):
    value = LiveNumbers(solved(EIGHT)).read(written)
    assert value.fault
    assert not value.is_current


def test_a_number_is_never_stale_except_as_that_of_the_drawn_boundary():
    moved = EIGHT.with_data(EIGHT_POINTS.moving(EIGHT_POINTS.rows_of([1]), [(2, 2)]))
    behind = solved(EIGHT).with_project(moved)
    assert LiveNumbers(behind).filled("{{width}} {{across 1}}") == "… 2"
    dragged = LiveNumbers(behind, follows_drawing=True).read("width")
    assert (dragged.text, dragged.is_current) == ("2.828", False)
    assert LiveNumbers(solved(moved)).filled("{{width}}") == "1.414"


def test_a_hidden_answer_leaves_only_settings_and_what_is_given():
    lesson = scenes.captured(Project(WITH_STRAY, linear(2)).with_view(hide_answer=True))
    numbers = LiveNumbers(solved(scenes.revised(lesson, question=Question("?", "slack 9"))))
    assert numbers.filled("{{width}} {{given intercept}} {{given slack 9}} {{cost}} {{up 9}}") == "? −2 ? 2 1"
    by_nu = replace(lesson, settings=Settings(formulation=NuClassification(0.5)))
    assert LiveNumbers(solved(by_nu)).filled("{{cost}} {{nu}}") == "? 0.5"


@pytest.mark.parametrize(
    "project",
    [
        Project(),
        Project(WITH_STRAY, HARD),
        Project(Dataset.of([[0], [1], [2]], [0.0, 2, 1], task="regress"), Settings(RBF(), EpsilonSVR())),
        Project(Dataset.unlabelled([[0, 1], [2, 0], [1, 1]]), Settings(RBF(), OneClass())),
        Project(Dataset.of([[0, 1], [2, 0], [4, 4]], [0, 1, 2], class_names=("a", "b", "c"))),
    ],
)
def test_every_number_and_readout_suits_every_kind_of_problem(project):
    frame = solved(project)
    numbers = LiveNumbers(frame)
    texts = [numbers.read(" ".join([name, *"12"[: source.points]])).text for name, source in NUMBERS.items()]
    texts += [each.value.text for each in shown_readouts(tuple(READOUT_TITLES), frame, numbers)]
    assert not any("nan" in text or "{" in text for text in texts)
