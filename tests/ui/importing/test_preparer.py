"""Prepare data, in the real window."""

from svmstudio.files.examples import real_example
from svmstudio.ui.importing.importer import Importer
from tests.dialogs import choose_file
from tests.ui.importing.test_opening import answered, finish, pick


def prepare(user):
    user.command("prepare")
    importer = user.window.findChild(Importer)
    return importer, answered(importer)


def test_another_label_split_at_a_value_is_one_undo_step(user):
    before = user.open(real_example("iris_petals")).project
    importer, dialog = prepare(user)
    assert (dialog.classes.positive.value, dialog.decimal.isVisible()) == ("virginica", False)
    pick(importer, dialog.label, dialog.label.itemText(0))
    assert (dialog.classes.rule.value, dialog.classes.threshold.text()) == ("median", "5.8")
    user.type(dialog.classes.threshold, "six")
    assert answered(importer).open_button.isEnabled()
    user.type(dialog.classes.threshold, "13/2")
    answered(importer)
    assert (dialog.classes.rule.value, dialog.outcome.text()) == (
        "value",
        "150 points (30 of +1, 120 of −1) with 2 features",
    )
    dialog.open_button.click()
    assert finish(user).class_names[1].endswith("> 6.5")
    assert user.settle().solution.cost == 10
    user.command("undo")
    assert (user.project.data, user.session.history.count()) == (before.data, 1)


def test_labels_from_a_second_file_keep_the_features(user, tmp_path):
    before = user.open(real_example("iris_petals")).project
    (tmp_path / "beds.txt").write_text("north\nsouth\n" * 75, "utf-8")
    importer, dialog = prepare(user)
    dialog.labels_button.click()
    choose_file(user.window, tmp_path / "beds.txt")
    answered(importer).open_button.click()
    data = finish(user)
    assert (data.class_names, data.feature_names, len(data)) == (("north", "south"), before.data.feature_names, 150)
