"""The monkey's changes to the model and the classes."""

import numpy as np

from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.starting_points import STARTING_POINTS
from svmstudio.project import editing
from svmstudio.project.tasks import choose_task
from svmstudio.project.view import Probabilities
from svmstudio.ui.kernel_formula import KernelFormulaControl
from svmstudio.ui.trade_off_menu import TradeOffMenu
from tests.monkey.inputs import click


def change_model(monkey):
    """Choose any formulation, with the task that it needs, and any kernel."""
    formulation = monkey.pick(list(FORMULATIONS.values()))
    kernel = monkey.pick(list(KERNELS.values()))

    def changed(project):
        project = editing.choose_kernel(choose_task(project, formulation.task), kernel)
        return project.with_settings(formulation=formulation.suited_to(project.data))

    monkey.user.session.edit("Change model", changed)


def type_kernel(monkey):
    monkey.window.model_panel.controls["kernel"].choice.setCurrentText("Your own")
    for control in monkey.some(KernelFormulaControl):
        control.field.offer(monkey.pick([*STARTING_POINTS.values(), "log(x1 z1)", "x2 z2", "dot(x, z", "x1", "1"]))
        if monkey.random.random() < 0.5:
            control.validity.click()


def type_map(monkey):
    text = monkey.pick(("x1, x1^2", "abs(x1)", "x1, x2, x1 x2", "log(x1), 1/x2", "x1, x1^2, x1^3, sin(x1)"))
    monkey.user.session.edit("Type a map", lambda project: editing.choose_map(project, text))


def change_form(monkey):
    for button in monkey.some(TradeOffMenu):
        button.menu().aboutToShow.emit()
        monkey.pick(button.menu().actions()).trigger()


def change_task(monkey):
    monkey.window.model_panel.controls["task"].choice.setCurrentIndex(int(monkey.random.integers(3)))


def edit_classes(monkey):
    """Add a class with one point, empty one, or use a menu of colours or of the selected points' class."""
    data = monkey.user.project.data
    if data.task != "classify":
        return
    act = monkey.random.integers(5)
    if act < 2:
        monkey.window.commands["add_class"].trigger()
        click(monkey)
    elif act == 2:
        rows = np.flatnonzero(data.y == monkey.user.canvas.active_class)
        monkey.user.session.edit("Empty a class", lambda project: editing.deleted(project, rows))
    else:
        menu = monkey.window.commands.menu("Edit/Classes/Colour" if act == 3 else "Edit/Change class to")
        menu.aboutToShow.emit()
        monkey.pick(menu.actions()).trigger()


def ask_for_probabilities(monkey):
    asked = Probabilities(monkey.pick((None, 0.2, 0.9)))
    monkey.user.session.commit(monkey.user.project.with_view(probabilities=asked), "Show probabilities")


WEIGHTS = {
    change_model: 3,
    type_kernel: 3,
    type_map: 2,
    change_form: 3,
    change_task: 1,
    edit_classes: 4,
    ask_for_probabilities: 2,
}
