"""What a scene shows, and the editor's ways to choose it."""

from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image, PngImagePlugin
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from svmstudio.analysis import scenes
from svmstudio.core.errors import DataError
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.files.project.upgrade import as_markdown
from svmstudio.lessons.authoring import EIGHT_POINTS, GRID_VIEW, HARD, WITH_STRAY, label, linear, note, scene, step
from svmstudio.project.project import Project
from svmstudio.project.scenes import SceneImage
from svmstudio.ui.scenes.editor import SceneEditor
from svmstudio.ui.scenes.images import decoded, read_image
from svmstudio.ui.scenes.panel import ScenePanel
from svmstudio.ui.scenes.text import TextBlock
from tests.dialogs import choose_file
from tests.ui.presenting.audit import clipped, finish_layout, in_sight, present
from tests.ui.scenes.shown import canvas_texts, caption_of

STATE = (EIGHT_POINTS, HARD, GRID_VIEW)


def lesson(*all_scenes):
    return replace(scenes.as_project(all_scenes[0]), scenes=all_scenes)


def at_rest(user):
    user.settle()
    user.window.resize(1280, 720)
    finish_layout(user.window)
    user.settle()


def test_a_scene_shows_its_subject_alone_and_the_plot_stays_put(user):
    window = user.window
    at_rest(user)
    before = set(in_sight(window))
    bare = (EIGHT_POINTS, HARD, replace(GRID_VIEW, layers=frozenset()))
    user.open(
        lesson(
            scene("Short", "One line.", bare),
            scene("Long " * 40, "Many words. " * 200, STATE, "cost", suggestion="Drag.", readouts=("width",)),
            scene("View", "A bowl.", (EIGHT_POINTS, HARD, replace(GRID_VIEW, page="lift")), layout="view"),
            scene("Text", "Words alone.", STATE, layout="text"),
        )
    )
    at_rest(user)
    assert not any(part.isVisible() for part in (window.model_panel, window.sidebar, window.toolbar))
    assert not any("KKT" in each.text() for each in in_sight(window) if isinstance(each, QLabel))
    user.command("show_panels")
    assert all(part.isVisible() for part in (window.model_panel, window.sidebar, window.toolbar))
    present(user, 1280, 720)
    assert not window.sidebar.isVisible()
    shown = []
    for index in range(4):
        user.session.commit(scenes.stepped(user.project, index), "Go")
        at_rest(user)
        assert clipped(window) == []
        corner = user.canvas.mapTo(window, QPoint())
        shown.append((user.canvas.isVisible(), window.sidebar.isVisible(), user.canvas.mapping.rect.translated(corner)))
    assert [each[:2] for each in shown] == [(True, False), (True, False), (False, True), (False, False)]
    assert shown[0][2] == shown[1][2]
    user.session.commit(scenes.stepped(user.project, 2), "Go")
    at_rest(user)
    page = window.sidebar.page
    words = window.findChild(ScenePanel).words
    picture = page.chart.mapping.rect
    type_size = words.type_size
    user.command("larger_text")
    at_rest(user)
    assert (page.chart.mapping.rect, picture.width() > 800, words.type_size > type_size) == (picture, True, True)
    assert not page.height_choice.isVisible()
    user.session.commit(scenes.revised(user.project, controls=("view_controls",)), "Choose controls")
    assert page.height_choice.isVisible()
    user.command("present")
    user.open(Project())
    at_rest(user)
    assert set(in_sight(window)) == before


def test_numbers_follow_a_drag_and_hide_with_the_answer(user):
    words = r"It is {{width}}, $\frac{2}{ {{norm}} }$."
    steps = (step("More.", label("multiplier", 1), note("Here", 7, 5)),)
    user.open(lesson(scene("Width", words, STATE, labels=(label("width"),), steps=steps, readouts=("norm",))))
    at_rest(user)
    assert caption_of(user) == r"It is 2.828, \frac{2}{ {\text{0.7071}} }."
    user.drag((3, 3), (2, 2))
    user.keys("PgDown")
    at_rest(user)
    assert caption_of(user) == r"It is 1.414, \frac{2}{ {\text{1.414}} }." + "\nMore."
    assert {"2/‖β‖ = 1.414", "μ₁ = 1", "x₊", "Here"} <= set(canvas_texts(user))
    user.command("hide_answer")
    at_rest(user)
    said = [*canvas_texts(user), user.window.findChild(ScenePanel).words.accessibleDescription()]
    assert "μ₁ = ?" in said
    assert not any("1.414" in text or text == "x₊" for text in said)


def test_a_slack_and_a_distance_are_named_by_their_true_lengths(user):
    labels = (label("slack", 9), label("distance", 3), label("between", 1, 2), label("point", 77))
    user.open(lesson(scene("Slack", "", (WITH_STRAY, linear(1), GRID_VIEW), labels=labels)))
    assert {"ξ₉ = 2.5", "ξ₉/‖β‖", "f/‖β‖ = 3.536"} <= set(canvas_texts(user))


def test_a_plain_caption_of_format_1_reads_as_it_did(user):
    block = TextBlock(user.session)
    for plain in (
        "a*b*c, _x_, `y`, ~~z~~, $x$ and {{width}} cost \\$5 &amp; <b>more</b> [a](b)",
        "# One\n- two\n+ three\n1. four\n2) five\n> six\n---\n===\na | b\n--|--\n   indented,  spaced\\\nend",
    ):
        block.set_markdown(as_markdown(plain), 18, 2000)
        assert block.plain_text() == plain


def test_a_displayed_formula_has_its_line_to_itself(user):
    user.open(lesson(scene("", "So\n$$a$$\n$b$ is $$c$$ $$d$$ then\n\nEnd", STATE)))
    assert caption_of(user).replace("\\displaystyle ", "").splitlines() == ["So", "a", "b is", "c", "d", "then", "End"]


def test_an_author_has_every_part_of_a_scene(user, tmp_path):
    picture = QImage(4000, 1000, QImage.Format.Format_RGB32)
    picture.fill(0x336699)
    picture.save(str(tmp_path / "wide.bmp"))
    user.open(Project(*STATE))
    user.command("capture_scene")
    user.command("edit_scenes")
    form = user.window.findChild(SceneEditor).form
    QTest.keyClicks(form.caption, "Wide: {{wide}}")
    form.finish()
    assert form.slip.text().startswith("{{wide}}: There is no live number")
    form.caption.setPlainText("$x^$")
    form.finish()
    user.settle()
    assert "cannot be typeset" in form.slip.text()
    user.session.show_layer("arrow", True)
    form.add_step.click()
    for field, text in ((form.caption, "Second"), (form.suggestion, "Drag"), (form.notes, "Slowly")):
        QTest.keyClicks(field, text)
    form.tabs.setCurrentWidget(form.labels)
    form.labels.kinds["multiplier"].trigger()
    user.type(form.labels.points, "99")
    assert form.labels.slip.text() == "There is no point 99."
    user.type(form.labels.points, "5")
    form.step.setCurrentIndex(0)
    assert ("arrow" in user.project.view.layers, form.caption.toPlainText()) == (False, "$x^$")
    form.layout_tab.readouts["width"].click()
    form.layout_tab.shows.setCurrentText("A view")
    form.layout_tab.view.setCurrentText("Losses")
    form.step.setCurrentIndex(1)
    assert (scenes.shown_layout(user.project), user.project.view.page) == ("view", "losses")
    form.layout_tab.shows.setCurrentText("Text and an image")
    form.layout_tab.choose_image.click()
    choose_file(user.window, tmp_path / "wide.bmp")
    made = decode_project(encode_project(user.project)).scenes[0]
    assert (made.layout, made.readouts, made.suggestion, made.notes) == ("text", ("width",), "Drag", "Slowly")
    assert (made.steps[0].caption, made.steps[0].labels) == ("Second", (label("multiplier", 5),))
    assert "arrow" in made.steps[0].state.view.layers
    assert decoded(made.image.content).size().toTuple() == (1920, 480)
    form.delete_step.click()
    assert (user.project.scenes[0].steps, user.project.step, scenes.is_changed(user.project)) == ((), 0, False)


@pytest.mark.parametrize("content", [b"", b'<svg xmlns="http://www.w3.org/2000/svg"/>', b"\x89PNG\r\n\x1a\n broken"])
def test_what_is_no_image_is_refused(qapp, tmp_path, content):
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(DataError, match=r"a\.png"):
        read_image(tmp_path / "a.png")


def png(size, **options):
    buffer = BytesIO()
    Image.new("RGBA", size).save(buffer, "PNG", **options)
    return buffer.getvalue()


def test_an_image_that_cannot_be_shown_quickly_says_so(user):
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", "a" * 5_000_000, zip=True)
    for content in (png((9, 9))[:45], png((3000, 9)), png((9, 9), pnginfo=text)):
        user.open(lesson(scene("", "Words", STATE, layout="text", image=SceneImage(content))))
        assert caption_of(user) == "This scene’s image is damaged, or too large to show.\nWords"


def test_a_clear_background_becomes_white(qapp, tmp_path):
    (tmp_path / "a.png").write_bytes(png((9, 9)))
    assert decoded(read_image(tmp_path / "a.png").content).pixel(4, 4) == 0xFFFFFFFF
