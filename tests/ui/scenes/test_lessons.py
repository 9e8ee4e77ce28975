"""Plays every scene of every lesson from the keyboard, in presentation mode."""

from dataclasses import replace

import pytest

from svmstudio.analysis import scenes
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.giveaways import giveaways
from svmstudio.analysis.questions import asked_problem, value_of
from svmstudio.analysis.scene_labels import why_label_is_lacking
from svmstudio.lessons.catalogue import LESSONS, marked_scenes
from svmstudio.project.scenes import CHOICE_LETTERS
from svmstudio.ui.scenes.panel import ScenePanel
from tests.ui.presenting.audit import clipped, finish_layout, present, small_type
from tests.ui.scenes.claims import false_claims

# Worked out by hand, or counted with scikit-learn. A letter is a choice.
ANSWERS = {
    "hyperplanes": ["-2.8"],
    "many_lines": ["3/5"],
    "maximal_margin": ["1.41"],
    "lagrangian": ["A", "1/4"],
    "dual": ["1/3"],
    "slack": ["3"],
    "cost": ["B"],
    "lifting": ["B", "A"],
    "kernel_trick": ["36"],
    "gallery": ["A"],
    "overfitting": ["B"],
    "losses": ["3"],
    "regression": ["2"],
    "digits": ["B"],
    "valid_kernels": ["D"],
    "probabilities": ["A"],
    "several_classes": ["B"],
    "text": ["C"],
    "nu_and_novelty": ["C"],
    "smo": ["1/8"],
}
DISPLAYS = ((1280, 720), (1024, 768))


def layout_faults(user):
    found = []
    for size in sorted(DISPLAYS, key=lambda size: size != user.window.size().toTuple()):
        user.window.resize(*size)
        user.settle()
        finish_layout(user.window)
        assert user.window.size().toTuple() == size
        found += [f"{size}: {fault}" for fault in small_type(user.window) + clipped(user.window)]
    return found


def answer(user, text):
    user.keys("Q")
    user.type(user.window.focusWidget(), text)
    return user.window.findChild(ScenePanel).question.feedback.text()


def step_faults(user, written, step):
    """Show a step, and return what is wrong with its layout, its labels and the numbers that it brings."""
    user.session.commit(scenes.at_step(user.project, step), "Step")
    part = written.steps[step - 1] if step else written
    words = [part.caption, *(label.text for label in part.labels)]
    if step == len(written.steps):
        words.append(written.suggestion)
    # The layout is checked where it is fullest: at the end, and before each change of state.
    is_fullest = step == len(written.steps) or written.steps[step].state
    found = layout_faults(user) if is_fullest else []
    frame = user.settle()
    found += filter(None, (why_label_is_lacking(label, frame.revealed()) for label in part.labels))
    return found + false_claims(" ".join(words), frame)


def question_faults(user, question, right):
    """Answer a question, and return what is wrong with it: an answer on screen, a false number or the layout."""
    found = [f"{place} gives the answer away" for place in giveaways(user.settle())]
    if question.choices:
        assert CHOICE_LETTERS[question.correct] == right, question.prompt
        user.keys("PgDown")
    else:
        was_hidden = user.project.view.hide_answer
        value = value_of(question.quantity, *asked_problem(user.settle().revealed()))
        assert answer(user, f"{value + 1:.2f}").startswith("✗")
        assert user.project.view.hide_answer == was_hidden
        assert answer(user, right).startswith("✓"), question.prompt
    assert not user.project.view.hide_answer
    return found + layout_faults(user) + false_claims(f"{question.prompt} {question.explanation}", user.settle())


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_plays_and_tells_the_truth(user, name):
    present(user, *DISPLAYS[0])
    user.command(f"lesson_{list(LESSONS).index(name) + 1}")
    user.settle()
    answers = list(ANSWERS[name])
    faults = []
    tuned = None
    for index, written in enumerate(marked_scenes(name)):
        assert (user.project.title, user.project.scene, user.project.data) == (LESSONS[name].title, index, written.data)
        found = [fault for step in range(len(written.steps) + 1) for fault in step_faults(user, written, step)]
        if written.question:
            found += question_faults(user, written.question, answers.pop(0))
        if written.view.page == "tuning":
            search = user.window.sidebar.page.front.usable
            tuned = search.grid.settings_at(search.best, written.settings)
        if "Cross-validation chose" in written.caption:
            found += false_claims(written.caption, Frame(replace(user.project, settings=tuned)))
        faults += [f"scene {index + 1}: {fault}" for fault in found]
        user.keys("Shift+PgDown")
    assert not faults, "\n".join(faults)
    assert not answers


def test_a_false_or_unmarked_number_is_caught(user):
    frame = user.open(scenes.as_project(marked_scenes("maximal_margin")[0]))
    assert len(false_claims("[2.83|width], [2.9|width], 0.7 and 12, [(0.5, 0.5)|weights] {{mu 99}}", frame)) == 4
