"""A seeded monkey at the real window. A long run: `python -m tests.monkey STEPS [SEED]`."""

import os
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QSlider,
    QTableView,
)

from svmstudio.analysis import scenes
from svmstudio.analysis.probabilities import probabilities_of
from svmstudio.analysis.probability_analyst import ProbabilityStatus
from svmstudio.analysis.wording import verdict_title
from svmstudio.core.calibrating import calibrated
from svmstudio.core.errors import StudioError
from svmstudio.core.feature_titles import FeatureTitles
from svmstudio.core.features import as_sparse
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.starting_points import STARTING_POINTS
from svmstudio.core.tuning.axes import tunable_parameters
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.files.project.project_file import read_project
from svmstudio.project import editing
from svmstudio.project.scenes import LABEL_POINTS, CanvasLabel
from svmstudio.project.searched import searching
from svmstudio.project.view import Probabilities
from svmstudio.ui.charts.chart import Chart
from svmstudio.ui.documents.document import differs
from svmstudio.ui.importing.importer import Importer
from svmstudio.ui.keeping import keep_model
from svmstudio.ui.kernel_formula import KernelFormulaControl
from svmstudio.ui.pages.comparison_table import ComparisonTable
from svmstudio.ui.pages.smo import TABS as SMO_TABS
from svmstudio.ui.scenes.markdown_field import suggested_points
from svmstudio.ui.trade_off_menu import TradeOffMenu
from svmstudio.ui.widgets import KeyPause
from tests.dialogs import choose_file, finish_files
from tests.driver import LEFT, NO_KEYS, RIGHT, User, pause, send_mouse, wait_until
from tests.texts import REVIEWS, TOPICS, text_project

TYPED = ("1", "0", "-1", "0,5", "2", "3", "1e-3", "100", "1e6", "1/3", "abc", "", "1 2", "1 2 -1", "1e300", "<b>x")
TYPED += ("2√2", "1 2 Red", "2 0 blue")
KEYS = ("Esc", "Left", "Right", "Up", "Down", "Del", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "PgDown", "PgUp", "F", "]")
KEYS += ("Shift+PgDown", "Shift+PgUp", "B", "D", "Q")
TABS = (
    ("tuning", "search"),
    ("tuning", "present"),
    ("tuning", "learning"),
    ("gallery", "compare"),
    ("testing", "sigmoid"),
    ("testing", "reliability"),
)
# The window has to stay open.
FORBIDDEN = ("quit",)


class Monkey:
    def __init__(self, user, seed, folder):
        self.user = user
        self.window = user.window
        self.folder = folder
        self.random = np.random.default_rng(seed)
        self.done = Counter()
        self.weights = {
            self.click: 14, self.drag: 14, self.interrupted_drag: 3, self.key: 10, self.command: 22, self.slide: 8,
            self.choose: 6, self.type: 6, self.push: 8, self.use_chart_or_table: 5, self.zoom: 2, self.resize: 1,
            self.save_and_open: 1, self.change_model: 2, self.paste: 2, self.visit_lesson: 2,
            self.type_kernel: 3, self.write_scene: 1,
            self.change_form: 3, self.change_task: 1, self.edit_classes: 4, self.choose_machine: 2,
            self.prepare: 2, self.weigh_sparse_points: 1,
            self.ask_for_probabilities: 2, self.type_map: 2, self.derive: 2,
            self.solve_by_hand: 3, self.do_homework: 2,
            self.use_texts: 3,
            self.evaluate: 3,
        }  # fmt: skip

    def run(self, steps):
        acts = list(self.weights)
        weights = np.array(list(self.weights.values()))
        for _ in range(steps):
            act = acts[self.random.choice(len(acts), p=weights / weights.sum())]
            self.done[act.__name__] += 1
            act()
            pause(0)
            self.dismiss()
            if self.random.random() < 0.3:
                self.check()
        self.check()

    def pick(self, items):
        return items[self.random.integers(len(items))]

    def visible(self, kind):
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()]

    def pixel(self):
        pixels = self.user.canvas.mapping.to_pixels(self.user.session.frame.positions)
        if len(pixels) and np.isfinite(pixels).all() and self.random.random() < 0.5:
            return self.pick(pixels).clip(-100, 3000)
        return self.random.random(2) * self.user.canvas.size().toTuple()

    def mouse(self, kind, pixel, button=LEFT, keys=NO_KEYS):
        send_mouse(self.user.canvas.viewport(), kind, pixel, button, keys)

    def click(self):
        pixel = self.pixel()
        button = self.pick((LEFT, RIGHT))
        keys = self.pick((NO_KEYS, NO_KEYS, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier))
        self.mouse(QEvent.Type.MouseButtonPress, pixel, button, keys)
        self.mouse(QEvent.Type.MouseButtonRelease, pixel, button)

    def drag(self, midway=None):
        pixel = self.pixel()
        self.mouse(QEvent.Type.MouseButtonPress, pixel)
        for step in range(4):
            pixel = pixel + self.random.normal(0, 25, 2)
            self.mouse(QEvent.Type.MouseMove, pixel)
            pause(0)
            if midway and step == 1:
                midway()
                self.dismiss()
        self.mouse(QEvent.Type.MouseButtonRelease, pixel)

    def interrupted_drag(self):
        self.drag(self.pick((self.key, self.command)))

    def key(self):
        self.window.activateWindow()
        self.user.keys(self.pick(KEYS), self.user.canvas)

    def command(self):
        usable = [
            action for command, action in self.window.commands if action.isEnabled() and command.name not in FORBIDDEN
        ]
        self.pick(usable).trigger()

    def slide(self):
        for slider in self.some(QSlider):
            slider.setSliderDown(True)
            for _ in range(3):
                slider.setValue(slider.value() + round(self.random.normal(0, slider.maximum() / 8 + 1)))
                pause(0)
            slider.setSliderDown(False)

    def choose(self):
        for box in self.some(QComboBox):
            box.setCurrentIndex(int(self.random.integers(max(box.count(), 1))))

    def change_model(self):
        project = editing.choose_kernel(self.user.project, self.pick(list(KERNELS.values())))
        formulation = self.pick(formulations_for(project.data.task))
        project = project.with_settings(formulation=formulation.suited_to(project.data))
        self.user.session.commit(project, "Change model")

    def type_map(self):
        text = self.pick(("x1, x1^2", "abs(x1)", "x1, x2, x1 x2", "log(x1), 1/x2", "x1, x1^2, x1^3, sin(x1)"))
        self.user.session.edit("Type a map", lambda project: editing.choose_map(project, text))

    def weigh_sparse_points(self):
        """Store the points as a sparse matrix, name one feature, and open the table of weights."""
        data = self.user.project.data
        if not data.bag:
            data = replace(data, x=as_sparse(data.x), titles=FeatureTitles(data.feature_names[:1], ("<b>β",)))
        self.user.session.commit(self.user.project.with_data(data).with_view(page="weights"), "Name a feature")

    def do_homework(self):
        """Choose questions on the worked page, or check a width, and copy whatever tables there are."""
        self.user.session.navigate(page=self.pick(("worked", "answer")))
        page = self.window.sidebar.page
        choice = page.topic if self.user.project.view.page == "worked" else page.kind
        choice.setCurrentIndex(int(self.random.integers(max(choice.count(), 1))))
        self.type()
        self.dismiss()
        self.window.commands[self.pick(("copy_table_cells", "copy_table_latex"))].trigger()

    def derive(self):
        self.user.session.navigate(page="derivation")
        for _ in range(self.random.integers(12)):
            self.user.keys("PgDown", self.window)

    def use_texts(self):
        """Open some texts, or with texts open type a message and turn to another tab."""
        if not self.user.project.data.bag:
            self.window.documents.replace_with_example(text_project(self.pick((REVIEWS, TOPICS))))
            return
        self.user.session.navigate(page="words")
        page = self.window.sidebar.page
        page.message.insertPlainText(self.pick((*TYPED, " cold soup", " the sea 🙂", "\n")))
        page.tabs.setCurrentIndex(int(self.random.integers(page.tabs.count())))

    def evaluate(self):
        """Go to a tab of Testing, Tuning or the Gallery, with a model kept or a further parameter searched."""
        session = self.user.session
        page, tab = self.pick(TABS)
        session.navigate(page=page, tab=tab)
        if page == "gallery":
            keep_model(session, self.pick((Recipe.of(session.project.settings), Recipe("logistic"), Recipe("lda"))))
            for table in self.some(ComparisonTable):
                table.selectRow(int(self.random.integers(table.rowCount())))
        else:
            parameter = self.pick(tunable_parameters(session.project.settings))
            text = self.pick(("", "1", "0.1, 0.5, 1", "1 to 3", "2^-2 to 2^2", "1, …"))
            session.edit("Search", lambda project: searching(project, parameter, text))

    def solve_by_hand(self):
        self.user.session.navigate(page="smo")
        page = self.window.sidebar.page
        self.settle()
        page.stepper.show_tab(self.pick(list(SMO_TABS)))
        for _ in range(self.random.integers(4)):
            self.user.keys("PgDown", self.window)
        self.settle()
        page.stepper.start_drag()
        page.stepper.drag(float(self.random.random()))
        page.stepper.finish()

    def type_kernel(self):
        self.window.model_panel.controls["kernel"].choice.setCurrentText("Your own")
        for control in self.some(KernelFormulaControl):
            control.field.offer(self.pick([*STARTING_POINTS.values(), "log(x1 z1)", "x2 z2", "dot(x, z", "x1", "1"]))
            if self.random.random() < 0.5:
                control.validity.click()

    def change_form(self):
        for button in self.some(TradeOffMenu):
            button.menu().aboutToShow.emit()
            self.pick(button.menu().actions()).trigger()

    def ask_for_probabilities(self):
        asked = Probabilities(self.pick((None, 0.2, 0.9)))
        self.user.session.commit(self.user.project.with_view(probabilities=asked), "Show probabilities")

    def change_task(self):
        self.window.model_panel.controls["task"].choice.setCurrentIndex(int(self.random.integers(3)))

    def edit_classes(self):
        """Add a class with one point, empty one, or use a menu of colours or of the selected points' class."""
        data = self.user.project.data
        if data.task != "classify":
            return
        act = self.random.integers(5)
        if act < 2:
            self.window.commands["add_class"].trigger()
            self.click()
        elif act == 2:
            rows = np.flatnonzero(data.y == self.user.canvas.active_class)
            self.user.session.edit("Empty a class", lambda project: editing.deleted(project, rows))
        else:
            menu = self.window.commands.menu("Edit/Classes/Colour" if act == 3 else "Edit/Change class to")
            menu.aboutToShow.emit()
            self.pick(menu.actions()).trigger()

    def choose_machine(self):
        machines = self.window.sidebar.machines
        if machines.isVisible():
            machines.setCurrentIndex(int(self.random.integers(machines.count())))

    def type(self):
        for field in self.some(QLineEdit):
            if not isinstance(field.parent(), QAbstractSpinBox) or self.random.random() < 0.3:
                self.user.type(field, self.pick(TYPED))

    def push(self):
        for button in self.some(QAbstractButton):
            if not (hasattr(button, "menu") and button.menu()):
                button.click()

    def use_chart_or_table(self):
        for view in self.some(self.pick((Chart, QTableView))):
            start, end = self.random.random((2, 2)) * view.viewport().size().toTuple()
            send_mouse(view.viewport(), QEvent.Type.MouseButtonPress, start)
            send_mouse(view.viewport(), QEvent.Type.MouseMove, end)
            send_mouse(view.viewport(), QEvent.Type.MouseButtonRelease, end)
            QTest.keyClick(view, self.pick((Qt.Key.Key_Left, Qt.Key.Key_Up, Qt.Key.Key_Return)))

    def zoom(self):
        self.user.canvas.zoom(float(np.exp(self.random.normal(0, 1))), self.pixel())

    def resize(self):
        self.window.resize(*self.pick(((1280, 720), (1024, 768), (1600, 900))))

    def save_and_open(self):
        self.settle()
        # An earlier export may only now ask for its file, and would take the name that is typed below.
        finish_files(self.window)
        self.dismiss()
        documents = self.window.documents
        path = self.folder / "monkey.svmproj"
        saved = self.user.project
        path.unlink(missing_ok=True)
        documents.save_as()
        choose_file(self.window, path)
        assert not differs(read_project(path), saved)
        documents.open(path)
        finish_files(self.window)

    def paste(self):
        """Paste rows with a label, with none, or with columns too many."""
        data = self.user.project.data
        rows = self.random.normal(0, 2, (self.random.integers(1, 5), data.p + self.pick((0, 0, 0, 2)))).round(2)
        labels = self.pick(([], data.class_names if data.task == "classify" else ["0.5", "2"]))
        lines = ([*map(str, row), *([self.pick(labels)] if labels else [])] for row in rows)
        self.user.paste("\n".join(map("\t".join, lines)))
        while self.window.findChild(Importer):
            wait_until(self.import_has_ended_or_asks)
            self.dismiss()

    def prepare(self):
        """Choose another task, label or classes for the open points."""
        if not self.window.commands["prepare"].isEnabled():
            return
        self.user.command("prepare")
        while importer := self.window.findChild(Importer):
            wait_until(self.import_has_ended_or_asks)
            if importer is self.window.findChild(Importer):
                boxes = [box for box in importer.dialog.findChildren(QComboBox) if box.isVisible() and box.count()]
                for box in boxes[: self.random.integers(4)]:
                    box.setCurrentIndex(int(self.random.integers(box.count())))
            self.dismiss()

    def import_has_ended_or_asks(self):
        """A paste waits for an earlier one, so the importer that asks may be another than the one that began."""
        importer = self.window.findChild(Importer)
        return not importer or (importer.dialog and importer.dialog.isVisible())

    def visit_lesson(self):
        """Enter a lesson, act in it and leave it. The user's work must come back with its undo history."""
        self.settle()
        finish_files(self.window)
        self.dismiss()
        documents = self.window.documents
        if documents.set_aside or self.window.findChild(Importer):
            documents.come_back()
            return
        work = self.user.session.committed
        history = self.user.session.history.snapshot()
        self.user.command(f"lesson_{self.random.integers(1, 13)}")
        self.pick((self.click, self.drag, self.slide))()
        self.dismiss()
        self.user.command("come_back")
        self.dismiss()
        if not documents.set_aside:
            assert not differs(self.user.project, work)
            assert self.user.session.history.snapshot() == history

    def write_scene(self):
        """Give a scene another layout, and a step with a label and live numbers."""
        session = self.user.session
        if session.in_gesture:
            return
        project = self.user.project if self.user.project.scenes else scenes.captured(self.user.project)
        kind = self.pick(list(LABEL_POINTS))
        label = CanvasLabel(kind, suggested_points(project, LABEL_POINTS[kind][0]))
        caption = "{{width}} {{mu 1}} {{weights}} {{errors}}"
        layout = self.pick(("canvas", "both", "view", "text"))

        def written(_):
            longer = scenes.with_new_step(scenes.with_layout(project, layout, project.view.page))
            return scenes.revised_step(longer, caption=caption, labels=(label,))

        session.edit("Write a scene", written)

    def some(self, kind):
        widgets = self.visible(kind)
        return [self.pick(widgets)] if widgets else []

    def dismiss(self):
        """Close menus and dialogs. A question gets a random answer, and nothing is written outside the folder."""
        while popup := QApplication.activePopupWidget():
            popup.close()
        while dialogs := self.visible(QDialog):
            dialog = dialogs[-1]
            if isinstance(dialog, QMessageBox):
                self.pick(dialog.buttons()).click()
            elif isinstance(dialog, QFileDialog) or self.random.random() < 0.5:
                dialog.reject()
            else:
                dialog.accept()
            pause(0)

    def settle(self):
        """Wait for the canvas's own answer. Other pages may still be at work, as they would be for a user."""
        if self.user.session.in_gesture:
            wait_until(lambda: not any(timer.isActive() for timer in self.window.findChildren(KeyPause)))
            self.user.session.abandon()
        wait_until(lambda: self.user.session.is_settled or self.user.session.in_gesture)
        return self.user.session.frame

    def check(self):
        frame = self.settle()
        if self.user.session.in_gesture:
            return
        project = frame.project
        model = frame.revealed().model
        self.done["checks"] += 1
        assert self.user.canvas.frame is frame
        if frame.is_hidden:
            assert (frame.solution, frame.binary.solution, frame.model, frame.tally) == (None,) * 4
        else:
            assert self.window.findChild(QLabel, "verdict").text() == verdict_title(frame.shown.machine)
        assert project.view.page == "smo" or not any(machine.is_unfinished for machine in model.machines)
        if any(machine.verdict is Verdict.STOPPED for machine in model.machines):
            return
        try:
            cold = fit(project.data, project.settings)
        except StudioError as error:
            raise AssertionError(f"shown as {model.verdict}, but a cold solve says: {error}") from error
        assert model.sides == cold.sides
        self.done["checks of several classes"] += bool(cold.sides)
        for machines in zip(model.machines, cold.machines, strict=True):
            self.compare(*machines)
        self.check_probabilities(frame, cold)

    def check_probabilities(self, frame, cold):
        shown = probabilities_of(frame)
        assert shown is None or (shown.status is not ProbabilityStatus.UPDATING and not frame.is_hidden)
        if shown and shown.rows and cold.verdict is Verdict.OPTIMAL:
            self.done["checks of probabilities"] += 1
            data = frame.project.data
            expected = calibrated(cold, data, frame.project.settings).predict_proba(data.x)
            np.testing.assert_allclose(shown.rows.probabilities, expected, atol=1e-3)

    def compare(self, shown, cold):
        if cold.verdict is Verdict.STOPPED or (shown.verdict is Verdict.STATIONARY and self.user.session.frame.smo):
            return
        assert (shown.solved, shown.solution is None) == (cold.solved, cold.solution is None), (
            shown.verdict,
            cold.verdict,
        )
        if cold.solved:
            self.done["comparisons"] += 1
            exact = Verdict.OPTIMAL_TO_ROUNDING not in (shown.verdict, cold.verdict)
            size = max(np.abs(cold.solution.f).max(), 1)
            np.testing.assert_allclose(shown.solution.f, cold.solution.f, atol=size * (1e-5 if exact else 2e-2), rtol=0)


def main(steps, seed=0):
    from svmstudio.files.project.project_file import write_project
    from svmstudio.ui.application import application
    from svmstudio.ui.menus.examples import sample_project
    from svmstudio.ui.studio import build_window

    faults = Counter()

    def record(kind, error, trace):
        place = traceback.extract_tb(trace)[-1]
        fault = f"{kind.__name__} at {Path(place.filename).name}:{place.lineno}"
        if not faults[fault]:
            traceback.print_exception(error)
            write_project(Path(tempfile.gettempdir()) / f"monkey-{seed}-{len(faults)}.svmproj", window.session.project)
        faults[fault] += 1

    with tempfile.TemporaryDirectory() as folder:
        os.environ["SVMSTUDIO_HOME"] = folder
        application()
        window = build_window()
        window.show()
        window.documents.start(sample_project("moons"), None)
        sys.excepthook = record
        monkey = Monkey(User(window), seed, Path(folder))
        while (taken := sum(monkey.done[act.__name__] for act in monkey.weights)) < steps:
            try:
                monkey.run(steps - taken)
            except Exception:
                record(*sys.exc_info())
        window.shut_down()
    print(dict(monkey.done), f"faults: {dict(faults)}", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
