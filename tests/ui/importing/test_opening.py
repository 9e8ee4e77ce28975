"""Opening data in the real window, through the real reading process."""

import psutil
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from svmstudio.ui.importing.importer import Importer
from svmstudio.ui.importing.opening import open_data
from svmstudio.ui.runner import Runner
from tests.driver import wait_until
from tests.files.readers.samples import CSV, ROWS, X, xlsx

BIRDS = [["id", "site", "bill", "mass", "kind"]] + [
    [n, ("north", "<b>south")[n % 2], 30 + n, None if n % 3 else 900 + n, ("auk", "gull", "tern")[n % 3]]
    for n in range(9)
]


def start(user, path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    open_data(user.window, path)
    return user.window.findChild(Importer)


def finish(user):
    wait_until(lambda: not user.window.findChild(Importer))
    return user.project.data


def answered(importer):
    wait_until(lambda: importer.dialog and importer.dialog.isVisible() and not importer.findChild(Runner).busy)
    return importer.dialog


def pick(importer, box, start_of_text):
    box.setCurrentIndex(box.findText(start_of_text, Qt.MatchFlag.MatchStartsWith))
    answered(importer)


def test_clean_data_opens_at_once_and_a_failure_changes_nothing(user, tmp_path):
    importer = start(user, tmp_path / "clean.csv", CSV)
    assert finish(user).x.tolist() == X
    assert importer.dialog is None
    before = user.settle().project

    start(user, tmp_path / "ragged.csv", CSV + "1,2,3,no\n")
    finish(user)
    box = user.window.findChild(QMessageBox)
    assert "ragged.csv: Line 6" in box.text()
    assert user.project == before
    box.accept()

    QGuiApplication.clipboard().setText("1,5\t2\t-1\r\n3\t4,5\t1\r\n")
    user.command("paste_new")
    assert finish(user).x.tolist() == [[1.5, 2], [3, 4.5]]


def test_the_dialog_follows_each_choice(user, tmp_path):
    importer = start(user, tmp_path / "birds.xlsx", xlsx(Plain=ROWS, Birds=BIRDS, Blank=[]))
    dialog = answered(importer)
    assert (dialog.sheet.value, dialog.label.currentText(), dialog.classes.positive.isVisible()) == (
        "Birds",
        "kind",
        False,
    )
    assert "“mass” (6)" in dialog.outcome.text()
    assert not dialog.open_button.isEnabled()

    pick(importer, dialog.sheet, "Blank")
    assert "empty" in dialog.outcome.text()
    pick(importer, dialog.sheet, "Birds")
    pick(importer, dialog.missing, "Fill")
    assert dialog.outcome.text() == "9 points in 3 classes, with 2 features"
    pick(importer, dialog.classes.rule, "Two")
    assert dialog.outcome.text() == "9 points (3 of +1, 6 of −1) with 2 features"
    pick(importer, dialog.classes.negative, "auk")
    pick(importer, dialog.classes.positive, "auk")
    assert (dialog.classes.positive.value, dialog.classes.negative.value) == ("auk", "tern")

    dialog.features.setCurrentIndex(dialog.features.model().index(1, 0))
    QTest.keyClick(dialog.features, Qt.Key.Key_Space)
    answered(importer)
    QTest.mouseClick(dialog.open_button, Qt.MouseButton.LeftButton)
    data = finish(user)
    assert data.feature_names == ("site=<b>south", "site=north", "bill", "mass")
    assert (data.class_names, data.targets.tolist()) == (("tern", "auk"), [1, -1] * 3)


def test_a_stray_class_is_kept_only_once_all_the_classes_are_chosen(user, tmp_path):
    importer = start(user, tmp_path / "typo.csv", CSV + "1,2,yse\n")
    dialog = answered(importer)
    assert "another spelling of “yes”" in dialog.outcome.text()
    assert not dialog.open_button.isEnabled()
    pick(importer, dialog.classes.rule, "All 3")
    assert dialog.open_button.isEnabled()
    dialog.reject()


def test_novelty_detection_takes_a_label_only_if_one_is_chosen(user, tmp_path):
    importer = start(user, tmp_path / "parts.csv", "a,b,c,state\n1,2,3,fine\n2,1,3.5,fine\n9,9,1,bent\n1,1,2,fine\n")
    dialog = answered(importer)
    pick(importer, dialog.task, "Novelty detection")
    assert (dialog.label.currentText(), dialog.outcome.text()) == ("None", "4 points with 3 features")
    pick(importer, dialog.label, "state")
    assert dialog.classes.normal.value == "fine"
    pick(importer, dialog.classes.normal, "bent")
    QTest.mouseClick(dialog.open_button, Qt.MouseButton.LeftButton)
    data = finish(user)
    assert (data.task, data.y.tolist()) == ("novelty", [0, 0, 1, 0])


def test_the_labels_may_be_in_a_second_file(user, tmp_path):
    (tmp_path / "labels.txt").write_text("cat\ndog\ndog\ncat\n")
    importer = start(user, tmp_path / "x.txt", "1.5 2.5 3.5\n2 1.5 3\n9 9 1.5\n1 1.2 2\n")
    answered(importer).choose_labels_file(tmp_path / "labels.txt")
    QTest.mouseClick(answered(importer).open_button, Qt.MouseButton.LeftButton)
    data = finish(user)
    assert (data.feature_names, data.y.tolist()) == (("x1", "x2", "x3"), [0, 1, 1, 0])


def test_an_unclear_label_is_asked_for_and_categories_take_one_click(user, tmp_path):
    rows = "".join(f"{n}.5,{n % 2},{('east', 'west')[n % 3 % 2]},bird {n},{n // 4}\n" for n in range(8))
    importer = start(user, tmp_path / "two.csv", "mass,label,site,name,target\n" + rows)
    dialog = answered(importer)
    assert (dialog.label.currentIndex(), dialog.label.itemText(0), dialog.label.itemText(1)) == (-1, "label", "target")
    assert "not clear" in dialog.outcome.text()
    assert not dialog.open_button.isEnabled()

    pick(importer, dialog.label, "label")
    QTest.mouseClick(dialog.categories_button, Qt.MouseButton.LeftButton)
    assert not answered(importer).categories_button.isVisible()
    QTest.mouseClick(dialog.open_button, Qt.MouseButton.LeftButton)
    data = finish(user)
    assert (data.target_name, data.feature_names) == ("label", ("mass", "site=east", "site=west", "target"))


def test_a_file_that_is_not_unicode_shows_its_names_before_use(user, tmp_path):
    importer = start(user, tmp_path / "russian.csv", CSV.replace("a,b", "рост,вес").encode("cp1251"))
    dialog = answered(importer)
    assert "Windows-1252, which gives “ðîñò”" in dialog.encoding_doubt.text()
    pick(importer, dialog.encoding, "Cyrillic")
    assert not dialog.encoding_doubt.isVisible()
    QTest.mouseClick(dialog.open_button, Qt.MouseButton.LeftButton)
    assert finish(user).feature_names == ("рост", "вес")


def test_an_encoding_can_be_chosen_and_a_read_can_be_cancelled(user, tmp_path):
    importer = start(user, tmp_path / "japanese.csv", "高さ、,値\n1,0.5\n2,1.5\n3,4\n".encode("cp932"))
    dialog = answered(importer)
    assert not dialog.open_button.isEnabled()
    pick(importer, dialog.encoding, "Japanese")
    assert (dialog.label.currentText(), dialog.task.value) == ("値", "regress")
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    assert not len(finish(user))

    importer = start(user, tmp_path / "long.csv", "1.5,2.5,0\n3.5,4.5,1\n" * 240_000)
    wait_until(lambda: importer.waiting.meter.value() > 0)
    process = importer.findChild(Runner).pid
    importer.waiting.reject()
    assert not len(finish(user))
    assert not psutil.pid_exists(process)
