"""Finds where a scene shows the answer to its own question, so that its author can be warned."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from svmstudio.analysis import scenes
from svmstudio.analysis.captions import MOST_CHARACTERS, numbers_in
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.live_numbers import LIVE_NUMBER, NumberRequest
from svmstudio.analysis.questions import QUANTITIES, agrees, asked_problem, value_of
from svmstudio.core.errors import StudioError
from svmstudio.project.project import Project
from svmstudio.project.scenes import Question, Scene
from svmstudio.project.view import View

WEIGHTS = ("weight_1", "weight_2")
OF_YOUR_LINE = ("line_distance", "line_clearance")
ALSO_STATED_BY = {"weights": WEIGHTS, "dual": ("objective",), "multiplier": ("mu",)}
"""Readouts, labels and live numbers that state a quantity of another name."""
STATED_BY_VIEW = {
    None: ("mu", "slack", "f", "margin"),
    "worked": tuple(name for name in QUANTITIES if name not in ("test_errors", *OF_YOUR_LINE)),
    "derivation": ("mu", "intercept", "objective", *WEIGHTS),
    "formulation": ("objective", "cost", "tube"),
    "smo": ("mu", "intercept"),
    "weights": WEIGHTS,
    "testing": ("errors", "test_errors"),
    "gram": ("kernel",),
    "own_line": OF_YOUR_LINE,
}
"""By page. With none open, the view is the table of multipliers."""
# These views need no solution, so hiding that leaves their numbers on show.
UNHIDDEN_VIEWS = ("gram", "own_line")
# A small whole number is more often a point's number or part of a formula, so it counts only after "is" or "are".
_TYPED_NUMBER = re.compile(r"(?<![\w.,/])[-−]?(?:\d+[./]\d+|\d{2,})|(?:(?<=\bis )|(?<=\bare ))[-−]?\d\b(?![./]\d)")


def giveaways(frame: Frame) -> list[str]:
    """Return the parts of the present scene that show its answer while the question is being asked."""
    scene = scenes.current(frame.project)
    if not (scene and scene.question):
        return []
    if scene.question.choices:
        return [place for place, text in _words(scene) if _names_right_choice(text, scene.question)]
    places = [*_typed_answers(scene, scene.question, frame), *_computed_answers(scene, scene.question)]
    return list(dict.fromkeys(places))


def is_cured_by_hiding(frame: Frame) -> bool:
    """Return whether hiding the solution would take any of the giveaways away."""
    return giveaways(frame.with_project(with_answer_hidden(frame.project))) != giveaways(frame)


def with_answer_hidden(project: Project) -> Project:
    """Return the project with the solution hidden all through its present scene."""
    scene = project.scenes[project.scene]

    def hidden(view: View) -> View:
        return replace(view, hide_answer=True)

    steps = tuple(
        replace(step, state=replace(step.state, view=hidden(step.state.view))) if step.state else step
        for step in scene.steps
    )
    return scenes.revised(project, view=hidden(scene.view), steps=steps).with_view(hide_answer=True)


def _words(scene: Scene) -> list[tuple[str, str]]:
    """Return the author's words that are on screen with the question, each with the name of its place."""
    last = len(scene.steps)
    return [
        ("the title", scene.shown_title),
        ("the caption", scene.words_at(last)[:MOST_CHARACTERS]),
        ("the thing to try", scene.suggestion[:MOST_CHARACTERS]),
        *(("a label", label.text) for label in scene.labels_at(last)),
    ]


def _names_right_choice(text: str, question: Question) -> bool:
    """Return whether the text has the right choice in it, and none of the others."""
    named = [
        index
        for index, choice in enumerate(question.choices)
        if re.search(rf"(?<!\w){re.escape(choice[:MOST_CHARACTERS].rstrip('.'))}(?!\w)", text, re.IGNORECASE)
    ]
    # A choice as short as "No" or "2" turns up in any sentence.
    return named == [question.correct] and len(question.choices[question.correct]) > 3


def _typed_answers(scene: Scene, question: Question, frame: Frame) -> Iterator[str]:
    asked = scene.state_at(len(scene.steps))
    if (asked.data, asked.settings) != (frame.project.data, frame.project.settings):
        return
    try:
        value = value_of(question.quantity, *asked_problem(frame.revealed()))
    except StudioError:
        return
    for place, text in (*_words(scene), ("the question", question.prompt[:MOST_CHARACTERS])):
        for number in _TYPED_NUMBER.findall(LIVE_NUMBER.sub("", text)):
            with suppress(StudioError):
                if agrees(number, value, value):
                    yield place


def _computed_answers(scene: Scene, question: Question) -> Iterator[str]:
    name, *points = question.quantity.split() or [""]
    last = len(scene.steps)
    view = scene.state_at(last).view

    def states(kind: str, numbers: tuple[int, ...] = ()) -> bool:
        return name in (kind, *ALSO_STATED_BY.get(kind, ())) and (not points or list(map(str, numbers)) == points)

    has_view = scene.layout in ("view", "both") or view.page != scene.view.page
    is_hidden = scenes.starts_hidden(scene, last)
    is_view_blank = is_hidden and view.page not in UNHIDDEN_VIEWS
    if has_view and not is_view_blank and name in STATED_BY_VIEW.get(view.page, ()):
        yield "the open view" if view.page else "the table of multipliers"
    for place, text in (*_words(scene), ("the question", question.prompt)):
        for written in numbers_in(text):
            with suppress(StudioError):
                request = NumberRequest.parse(written)
                # Hiding withholds the very number that is asked for, but not one of another name that is given.
                is_withheld = is_hidden and (request.name == name or not request.is_given)
                if states(request.name, request.points) and not is_withheld:
                    yield place
    if is_hidden:
        return
    if any(map(states, scene.readouts)):
        yield "a readout"
    if scene.layout == "text" or view.fills_window:
        return
    if any(states(label.kind, label.points) for label in scene.labels_at(last) if not label.text):
        yield "a label"
    if (name == "width" and "width" in view.layers) or (name == "probe" and view.probe):
        yield "the canvas"
