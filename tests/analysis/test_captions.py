"""A scene's words: their markup, and their live numbers."""

import re
from dataclasses import replace

import pytest

from svmstudio.analysis import scenes, typesetting
from svmstudio.analysis.analyst import Analysis
from svmstudio.analysis.captions import (
    CUT_REMARK,
    CaptionFormula,
    CaptionNumber,
    caption_in_notation,
    caption_pieces,
    numbers_in,
)
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.live_numbers import NUMBERS, LiveNumbers
from svmstudio.analysis.readouts import READOUT_TITLES, shown_readouts
from svmstudio.analysis.typesetting import BLANK_SVG, DISPLAYED, TYPE_SIZE, typeset_written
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
    svgs = typeset_written(("x^", "x^2", r"\includegraphics{a.png}", r"\href{a.html}{b}", "x" * 3000))
    assert [svg == BLANK_SVG for svg in svgs.values()] == [True, False, True, False, True]
    assert not any("href" in svg or "<image" in svg for svg in svgs.values())


def test_a_formula_that_would_never_be_done_is_given_up(monkeypatch):
    monkeypatch.setattr(typesetting, "MOST_LINES_RUN", 300_000)
    endless = (r"\sqrt{" * 30 + "x" + "}" * 30, r"\sqrt{\rule{1em}{99999999em}}", r"x\hspace{" + "9" * 400 + "em}")
    svgs = typeset_written((*endless, r"\frac{1}{2}"))
    assert [svg == BLANK_SVG for svg in svgs.values()] == [True, True, True, False]


@pytest.mark.parametrize(
    "text",
    ["word " * 100_000, "|a" * 50 + "\n" + "|-" * 50 + "\n" + "a\n" * 100, "$x$ " * 2000, "- a\n" * 2000],
    ids=["prose", "table", "formulas", "list"],
)
def test_words_that_would_pause_the_window_are_cut_and_say_so(text):
    pieces = caption_pieces(text)
    html = "".join(piece for piece in pieces if isinstance(piece, str))
    assert pieces[-1] == CUT_REMARK
    assert len(html) < 11_000
    assert len(pieces) + html.count("<") < 1000


def test_thirty_steps_of_words_are_not_cut():
    assert CUT_REMARK not in caption_pieces("So **the width** $2/a$ is {{width}}, and $b$ is *small*.\n\n" * 31)


def test_the_notation_takes_no_escaped_dollar_for_a_formula():
    assert caption_in_notation(r"\$a and $\mu$", "data_mining") == r"\$a and $\alpha$"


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
    assert LiveNumbers(solved(lesson), for_speaker=True).filled("{{intercept}}") == "−2"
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


def test_signs_and_sums_in_brackets_are_set_as_in_tex():
    formulas = ("y = -1", "y = 0-1", DISPLAYED + r"\left( \sum_i x_i \right)", r"\text{(-1)}")
    boxes = [re.search(r'viewBox="([^"]*)"', svg)[1].split() for svg in typeset_written(formulas).values()]
    (signed, _), (subtracted, _), (_, height), (words, _) = (map(float, box[2:]) for box in boxes)
    assert signed < subtracted - TYPE_SIZE * 0.75
    assert height < 3 * TYPE_SIZE
    assert words < 2 * TYPE_SIZE


def test_a_full_stop_stays_on_the_line_of_its_formula():
    assert caption_pieces("$a$, then $b$.")[1::2] == (CaptionFormula("a,"), CaptionFormula("b."))


@pytest.mark.parametrize(
    ("words", "tex"),
    [
        ("**$a$.**", "a."),
        ("$a$: so", r"a\text{:}"),
        ("(or $a$).", r"a\text{).}"),
        ("$a$?", r"a\text{?}"),
        ("$a$.5", "a"),
    ],
)
def test_other_closing_punctuation_does_too(words, tex):
    assert caption_pieces(words)[1] == CaptionFormula(tex)


def test_a_formula_with_an_unknown_command_is_blank():
    formulas = (r"\bet_0", r"\text{a \foo}", r"\beta_0 \backslash \{ \begin{pmatrix}1\\x\end{pmatrix}")
    assert [svg == BLANK_SVG for svg in typeset_written(formulas).values()] == [True, True, False]
