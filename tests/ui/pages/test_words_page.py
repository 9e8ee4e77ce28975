"""Texts in the window: opening them, choosing their words, reading them, and typing a message."""

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtTest import QTest

from svmstudio.core.multiclass import Sides
from svmstudio.project.view import Probabilities
from svmstudio.ui.importing.dialog import ImportDialog
from tests.dialogs import choose_file, drop
from tests.driver import wait_until
from tests.files.readers.test_texts import class_files, write_folder
from tests.texts import REVIEWS, TOPICS, text_project


@pytest.mark.parametrize("way", ["menu", "drop"])
def test_a_folder_opens_with_its_words_on_show(user, tmp_path, way):
    folder = write_folder(tmp_path / "reviews", class_files())
    if way == "drop":
        drop(user.window, QUrl.fromLocalFile(folder))
    else:
        user.command("open_folder")
        choose_file(user.window, folder)
    wait_until(lambda: (dialog := user.window.findChild(ImportDialog)) and dialog.open_button.isEnabled())
    user.window.findChild(ImportDialog).open_button.click()
    wait_until(lambda: user.project.title == "reviews")
    user.settle()
    assert user.window.sidebar.page.chart.lists[0].words[0] == "cold"


def test_a_typed_message_is_coloured_and_classified_and_hidden_with_the_answer(user):
    user.open(text_project())
    page = user.page("words")
    page.message.insertPlainText("🙂 ")
    QTest.keyClicks(page.message, "cold zebra")
    user.settle()
    assert page.verdict.text().startswith("Predicted: −1 (bad)")
    assert [each.cursor.selectedText() for each in page.message.extraSelections()] == ["cold", "zebra"]
    before = page.scale.f
    QTest.keyClicks(page.message, " lovely warm")
    user.session.edit("Threshold", lambda project: project.with_view(probabilities=Probabilities(0.001)))
    user.settle()
    assert page.scale.f > before
    assert "P(+1)" in page.verdict.text()
    user.session.navigate(hide_answer=True)
    assert (page.scale.f, page.verdict.text(), page.message.extraSelections(), page.chart.lists) == (None, "", [], [])


def test_a_selected_point_opens_its_text_and_the_reverse(user):
    user.open(text_project(TOPICS).with_view(message="stars in the sky"))
    page = user.page("words")
    assert page.verdict.text().startswith("Predicted: sky")
    user.session.navigate(selection=(8,))
    user.settle()
    assert page.reader.toPlainText() == TOPICS[7][1]
    assert page.caption.text().startswith("Text 8. Predicted: wood")
    user.session.choose_machine(Sides(0, 2))
    user.settle()
    page.list.selectRow(3)
    assert user.project.view.selection == (7,)
    assert [row[-1] for row in page.list.report_table().rows] == [text for _, text in TOPICS[:3] + TOPICS[6:]]


def test_the_choice_of_words_is_made_in_the_model_panel_and_undone(user):
    words = user.window.model_panel.words
    assert not words.isVisible()
    start = user.open(text_project()).project.data
    words.stop_words.click()
    words.pairs.click()
    words.weighting.setCurrentIndex(2)
    user.settle()
    data = user.project.data
    assert ("soup cold" in data.feature_names, "the" in data.feature_names, data.x.data.min()) == (True, False, 1)
    user.session.undo()
    assert user.project.data is start
    assert not words.pairs.isChecked()


def test_a_folder_of_test_texts_is_scored(user, tmp_path):
    user.open(text_project())
    page = user.page("testing")
    page.folder_button.menu().actions()[0].trigger()
    choose_file(user.window, write_folder(tmp_path / "new", class_files([("bad", "cold soup"), ("good", "warm")])))
    wait_until(lambda: len(user.project.data) == len(REVIEWS) + 2)
    assert (user.solution.f[-2:] > 0).tolist() == [False, True]


def test_the_mistakes_follow_a_threshold(user):
    user.open(text_project(REVIEWS * 3))
    page = user.page("words")
    page.tabs.setCurrentIndex(2)
    assert not len(page.list.source.rows)
    user.session.edit("Threshold", lambda project: project.with_view(probabilities=Probabilities(0.001)))
    user.settle()
    assert [row[1] for row in page.list.report_table().rows] == ["bad"] * 12
    assert "0.001" in page.caption.text()
