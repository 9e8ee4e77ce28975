"""The monkey's saving, opening, pasting and lessons."""

from PySide6.QtWidgets import (
    QComboBox,
)

from svmstudio.analysis import scenes
from svmstudio.files.project.project_file import read_project
from svmstudio.lessons.catalogue import LESSONS
from svmstudio.project.scenes import LABEL_POINTS, CanvasLabel
from svmstudio.ui.importing.importer import Importer
from svmstudio.ui.scenes.markdown_field import suggested_points
from svmstudio.ui.scenes.player import ScenePlayer
from tests.dialogs import choose_file, finish_files
from tests.monkey.checks import assert_same_work
from tests.monkey.inputs import click, drag, slide
from tests.monkey.waiting import wait_while_working


def import_has_ended_or_asks(monkey):
    """A paste waits for an earlier one, so the importer that asks may be another than the one that began."""
    importer = monkey.window.findChild(Importer)
    return not importer or (importer.dialog and importer.dialog.isVisible())


def save_and_open(monkey):
    monkey.settle()
    # An earlier export may only now ask for its file, and would take the name that is typed below.
    finish_files(monkey.window)
    monkey.dismiss()
    documents = monkey.window.documents
    path = monkey.folder / "monkey.svmproj"
    saved = monkey.user.project
    path.unlink(missing_ok=True)
    documents.save_as()
    choose_file(monkey.window, path)
    assert_same_work(read_project(path), saved)
    documents.open(path)
    finish_files(monkey.window)


def paste(monkey):
    """Paste rows with a label, with none, or with columns too many."""
    data = monkey.user.project.data
    rows = monkey.random.normal(0, 2, (monkey.random.integers(1, 5), data.p + monkey.pick((0, 0, 0, 2)))).round(2)
    labels = monkey.pick(([], data.class_names if data.task == "classify" else ["0.5", "2"]))
    lines = ([*map(str, row), *([monkey.pick(labels)] if labels else [])] for row in rows)
    monkey.user.paste("\n".join(map("\t".join, lines)))
    while monkey.window.findChild(Importer):
        wait_while_working(lambda: import_has_ended_or_asks(monkey))
        monkey.dismiss()


def prepare(monkey):
    """Choose another task, label or classes for the open points."""
    if not monkey.window.commands["prepare"].isEnabled():
        return
    monkey.user.command("prepare")
    while importer := monkey.window.findChild(Importer):
        wait_while_working(lambda: import_has_ended_or_asks(monkey))
        if importer is monkey.window.findChild(Importer):
            boxes = [box for box in importer.dialog.findChildren(QComboBox) if box.isVisible() and box.count()]
            for box in boxes[: monkey.random.integers(4)]:
                box.setCurrentIndex(int(monkey.random.integers(box.count())))
        monkey.dismiss()


def visit_lesson(monkey):
    """Enter a lesson, act in it and leave it. The user's work must come back with its undo history."""
    monkey.settle()
    finish_files(monkey.window)
    monkey.dismiss()
    documents = monkey.window.documents
    if documents.set_aside or documents.files.busy or monkey.window.findChild(Importer):
        documents.come_back()
        return
    session = monkey.user.session
    # A lesson's start would commit what is being typed or played, which is a change but no loss.
    monkey.window.findChild(ScenePlayer).finish_editing()
    work = session.committed
    history = session.history.snapshot()
    monkey.user.command(f"lesson_{monkey.random.integers(len(LESSONS)) + 1}")
    wait_while_working(lambda: documents.set_aside)
    monkey.pick((click, drag, slide))(monkey)
    monkey.dismiss()
    monkey.user.command("come_back")
    monkey.dismiss()
    if not documents.set_aside:
        assert_same_work(monkey.user.project, work)
        assert session.history.snapshot() == history


def write_scene(monkey):
    """Give a scene another layout, and a step with a label and live numbers."""
    session = monkey.user.session
    if session.in_gesture:
        return
    project = monkey.user.project if monkey.user.project.scenes else scenes.captured(monkey.user.project)
    kind = monkey.pick(list(LABEL_POINTS))
    label = CanvasLabel(kind, suggested_points(project, LABEL_POINTS[kind][0]))
    caption = "{{width}} {{mu 1}} {{weights}} {{errors}}"
    layout = monkey.pick(("canvas", "both", "view", "text"))

    def written(_):
        longer = scenes.with_new_step(scenes.with_layout(project, layout, project.view.page))
        return scenes.revised_step(longer, caption=caption, labels=(label,))

    session.edit("Write a scene", written)


WEIGHTS = {
    save_and_open: 1,
    paste: 2,
    prepare: 2,
    visit_lesson: 2,
    write_scene: 1,
}
