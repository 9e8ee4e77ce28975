"""Several classes in the window, as a user makes and reads them."""

from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QInputDialog

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.multiclass import Sides
from svmstudio.core.settings import Settings
from svmstudio.files.project.project_file import read_project, write_project
from svmstudio.project import editing
from svmstudio.project.class_looks import HUES
from svmstudio.project.classes import renamed_class
from svmstudio.project.project import Project
from svmstudio.ui.canvas.class_layers import probe_votes_text
from svmstudio.ui.exporting.figure import solved_figure
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.panels.table import MultiplierTable
from svmstudio.ui.theme import DARK, LIGHT, class_colour
from tests.driver import wait_until

POINTS = [[-3, 0], [-4, 1], [3, 0], [4, 1], [0, 4], [1, 5]]
THREE = Project(Dataset.of(POINTS, [0, 0, 1, 1, 2, 2], class_names=("cat", "dog", "emu")), Settings(Linear()))
THREE = THREE.with_view(window=(-6.0, 6.0, -4.0, 8.0))
# Machado, Oliveira and Fernandes (2009): full protanopia and deuteranopia, on linear RGB.
COLOUR_BLINDNESS = (
    np.eye(3),
    [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
)


def pick(user, path, text):
    menu = user.window.commands.menu(path)
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()


def colour_at(user, place):
    user.settle()
    return user.canvas.grab().toImage().pixelColor(*np.rint(user.pixel(place)).astype(int).tolist()).name()


def figures(user):
    texts = [cell.text for cell in user.window.sidebar.solution.evidence.cells]
    return dict(zip(texts[::2], texts[1::2], strict=False))


def test_classes_are_clicked_in_edited_saved_and_undone(user, tmp_path):
    start = user.open(editing.blank()).project
    user.click((-3, 0))
    user.command("class_2")
    user.click((3, 0))
    user.command("add_class")
    user.settle()
    assert "Class C has no training points" in user.window.sidebar.verdict.sentence.text()
    user.click((2, 3))
    assert user.settle().predicted.tolist() == user.project.data.y.tolist() == [0, 1, 2]
    assert [swatch.isChecked() for swatch in user.window.toolbar_widgets["classes"].swatches] == [False, False, True]
    user.command("rename_class")
    dialog = user.window.findChild(QInputDialog)
    dialog.setTextValue("Red")
    dialog.accept()
    assert colour_at(user, (2, 3)) == class_colour("red", is_dark=False)
    pick(user, "Edit/Classes/Colour", "Purple")
    assert colour_at(user, (2, 3)) == class_colour("purple", is_dark=False)
    user.session.choose_machine(Sides(1, 2))
    write_project(tmp_path / "three.svmproj", user.project)
    assert read_project(tmp_path / "three.svmproj") == user.project
    user.command("remove_class")
    assert user.settle().current_solution.n_support == 2
    while user.session.history.canUndo():
        user.session.undo()
    assert (user.project.data, user.project.looks) == (start.data, start.looks)


def test_of_two_classes_red_is_not_drawn_blue(user):
    user.open(Project(Dataset.of([[0, 0], [2, 2]], [0, 1], class_names=("Blue", "Red"))))
    assert colour_at(user, (2, 2)) == user.session.theme.of_class(1) == class_colour("red", is_dark=False)
    assert colour_at(user, (0, 0)) == class_colour("blue", is_dark=False)


def test_clicking_a_boundary_shows_its_machine_and_escape_goes_back(user):
    user.open(THREE)
    assert figures(user)["Machines"] == "3"
    user.hover((0, -2))
    assert user.canvas.hint() == "Click to show the machine cat vs dog"
    user.click((0, -2))
    frame = user.settle()
    assert (user.project.data, user.session.history.count()) == (THREE.data, 0)
    assert user.window.sidebar.machines.currentText() == "cat vs dog:  Optimal, 2 support vectors"
    assert (figures(user)["Width"], user.window.sidebar.solution.table.source.rowCount()) == ("6", 4)
    assert frame.shown.drawing.curves is not None
    assert colour_at(user, (0, 4)) != user.session.theme.of_look(THREE.looks[2])
    user.keys("Esc", user.canvas)
    assert colour_at(user, (0, 4)) == user.session.theme.of_look(THREE.looks[2])


def test_the_table_of_a_machine_edits_the_right_point(user):
    user.open(THREE.with_view(machine=Sides(1, 2)))
    panel = user.window.sidebar.solution
    panel.show_columns("coordinates")
    panel.table.source.setData(panel.table.source.index(0, 2), "2.5")
    assert user.project.data.x[2].tolist() == [2.5, 0]
    panel.table.edit(panel.table.source.index(3, 1))
    editor = panel.table.findChild(QComboBox)
    assert editor.currentText() == "emu"
    editor.setCurrentIndex(0)
    editor.activated.emit(0)
    assert user.project.data.y.tolist() == [0, 0, 1, 1, 2, 0]
    user.session.navigate(selection=(1, 2))
    pick(user, "Edit/Change class to", "dog")
    user.type(panel.new_point, "1 1 emu")
    assert user.project.data.y.tolist() == [1, 1, 1, 1, 2, 0, 2]


def test_the_verdict_names_the_machine_that_failed(user):
    project = editing.added(THREE, [3.5, 0.5], 2)
    frame = user.open(replace(project, settings=Settings(Linear(), CSVC(hard_margin=True))))
    verdict = user.window.sidebar.verdict
    assert verdict.title.text() == "Not separable"
    assert verdict.sentence.text().startswith("dog vs emu, of 3 machines. No hard margin exists")
    assert frame.drawing.regions is None
    user.session.choose_machine(Sides(0, 1))
    user.settle()
    assert verdict.title.text() == "Optimal"
    assert verdict.sentence.text().endswith("The whole model is not solved.")


def test_the_probe_shows_each_vote_unless_the_answer_is_hidden(user):
    user.open(THREE.with_view(probe=(2.0, 0.0)))
    panel = user.window.sidebar.solution
    votes = panel.votes.model()
    assert [votes.index(row, 2).data() for row in range(3)] == ["dog", "emu", "dog"]
    assert panel.explanation.text() == "The probe is predicted as dog. Votes: dog (2), emu (1), cat (0)."
    assert "positive f votes for dog, and a negative f for cat" in votes.index(0, 1).data(Qt.ItemDataRole.ToolTipRole)
    user.command("hide_answer")
    assert colour_at(user, (4, -2)) == user.session.theme.paper
    assert (votes.rowCount(), panel.explanation.text(), figures(user)) == (0, "", {})
    assert user.window.sidebar.machines.itemText(1) == "cat vs dog"


@pytest.mark.parametrize(("count", "ending"), [(5, "e (0)."), (6, "and 1 more class."), (7, "and 2 more classes.")])
def test_classes_left_out_of_the_probes_votes_do_not_read_as_votes(user, count, ending):
    data = Dataset.of([[3 * index, 0] for index in range(count)], range(count), class_names=tuple("abcdefg"[:count]))
    user.open(Project(data, Settings(Linear())).with_view(probe=(0.0, 0.0)))
    assert probe_votes_text(user.settle(), (0.0, 0.0)).endswith(f"c ({count - 3}), … → a")
    assert user.window.sidebar.solution.explanation.text().endswith(ending)


def test_the_probe_of_one_machine_names_its_class(user):
    with solved_figure(THREE.with_view(probe=(3.0, 0.0), machine=Sides(0, 1)), FigureSize(640, 480, 1), LIGHT) as shown:
        assert "→ +1 (dog)" in shown[0].drawn_as(".svg").decode()
    user.open(THREE.with_view(probe=(3.0, 0.0), machine=Sides(0, 1)))
    assert user.window.sidebar.solution.explanation.text().endswith("so its class is +1 (dog).")


def test_a_double_click_on_a_swatch_renames_its_class(user):
    user.open(THREE)
    swatch = user.window.toolbar_widgets["classes"].swatches[1]
    QTest.mouseClick(swatch, Qt.MouseButton.LeftButton)
    QTest.mouseDClick(swatch, Qt.MouseButton.LeftButton)
    dialog = user.window.findChild(QInputDialog)
    dialog.setTextValue("fox")
    dialog.accept()
    assert user.project.data.class_names == ("cat", "fox", "emu")


def test_each_class_has_a_weight_and_the_method_can_be_changed(user):
    user.open(THREE.with_formulation(class_weights=(1.0, 2.0)))
    panel = user.window.model_panel
    user.type(panel.weights.entries[2], "4")
    panel.controls["multiclass"].choice.setCurrentIndex(1)
    assert [machine.solution.bounds.max() for machine in user.settle().model.machines] == [1, 2, 4]


def test_exported_regions_are_vectors(qapp):
    with solved_figure(THREE, FigureSize(640, 480, 1), LIGHT) as (figure, _):
        text = figure.drawn_as(".svg").decode()
    assert "<image" not in text
    assert all(LIGHT.tint(LIGHT.of_look(look), 0.19) in text for look in THREE.looks)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_first_colours_stay_apart_for_colour_blind_eyes(theme):
    for matrix in COLOUR_BLINDNESS:
        seen = {}
        for hue in HUES[:8]:
            linear = np.array(QColor(class_colour(hue, is_dark=theme.is_dark)).getRgbF()[:3]) ** 2.2
            seen[hue] = (np.array(matrix) @ linear).clip(0, 1) ** (1 / 2.2)
        distances = {pair: float(np.linalg.norm(seen[pair[0]] - seen[pair[1]])) for pair in combinations(seen, 2)}
        assert {pair: distance for pair, distance in distances.items() if distance < 0.17} == {}


def test_the_notation_leaves_the_names_of_classes_alone(user):
    user.open(THREE.with_data(replace(THREE.data, class_names=("β", "μ-cell", "β₀"))).with_view(selection=(1,)))
    user.session.set_notation("data_mining")
    sidebar = user.window.sidebar
    sidebar.solution.conditions.button.setChecked(True)
    user.settle()
    assert sidebar.solution.explanation.text().startswith("Point 1, of class β, is predicted as β.")
    tips = [cell.tip for cell in sidebar.solution.conditions.residuals.cells if cell.tip]
    assert {tip.split(" in ")[-1] for tip in tips} <= {"β vs μ-cell.", "β vs β₀.", "μ-cell vs β₀."}
    user.session.navigate(selection=())
    assert sidebar.solution.explanation.text().endswith("margins and α.")
    user.session.choose_machine(Sides(0, 1))
    user.settle()
    assert sidebar.verdict.sentence.text().startswith("The machine β vs μ-cell alone.")
    user.open(Project(Dataset.of([[0, 0]], [0], class_names=("β", "μ"))))
    assert "in class β: add one of class μ" in sidebar.verdict.sentence.text()


def test_the_list_of_machines_gives_no_verdict_for_points_that_have_moved(user):
    user.open(THREE.with_view(machine=Sides(0, 1)))
    machines = user.window.sidebar.machines
    assert machines.currentText() == "cat vs dog:  Optimal, 2 support vectors"
    moved = user.project.with_data(THREE.data.moving(np.array([0]), np.array([[-5.0, 0.0]])))
    user.session.preview(moved)
    assert machines.currentText() == "cat vs dog"
    user.session.commit(moved, "Move")
    assert machines.currentText() == "cat vs dog"
    user.settle()
    assert "Optimal" in machines.currentText()


def test_a_drag_brings_the_window_only_the_machines_that_hold_the_point(user):
    before = user.open(THREE).model
    user.press((-3, 0))
    user.move((-2, 0))
    wait_until(lambda: not user.session.frame.is_behind and user.session.frame.model.solved)
    after = user.session.frame.model
    is_kept = [then.solution is now.solution for then, now in zip(before.machines, after.machines, strict=True)]
    assert is_kept == [False, False, True]


def test_a_pinned_machine_outlasts_renaming_its_class_and_stays_hidden_with_the_answer(user):
    user.open(THREE.with_view(machine=Sides(0, 1)))
    user.command("pin")
    pinned = user.settle().drawing.extras["pinned"]
    user.session.commit(renamed_class(user.project, 0, "lynx"), "Rename class")
    np.testing.assert_array_equal(user.settle().drawing.extras["pinned"], pinned)
    user.session.commit(user.project.with_view(hide_answer=True), "Hide the answer")
    assert "pinned" not in user.settle().drawing.extras


def test_a_class_name_in_a_cell_s_tooltip_is_no_markup(user):
    user.open(replace(THREE, data=replace(THREE.data, class_names=("<i>cat</i>", "dog", "emu"))))
    table = user.window.findChild(MultiplierTable).model()
    cells = product(range(table.rowCount()), range(table.columnCount()))
    tips = {table.index(*cell).data(Qt.ItemDataRole.ToolTipRole) for cell in cells}
    assert "<i>cat</i>" in {QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips}
