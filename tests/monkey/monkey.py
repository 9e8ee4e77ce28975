"""A seeded monkey at the real window. Each step is one random action, and some are followed by the checks."""

from collections import Counter, deque

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QMessageBox,
)

from svmstudio.ui.widgets import KeyPause
from tests.driver import pause
from tests.monkey import documents, inputs, models, views
from tests.monkey.checks import Checker
from tests.monkey.waiting import wait_while_working

WEIGHTS = inputs.WEIGHTS | models.WEIGHTS | views.WEIGHTS | documents.WEIGHTS
CHECKED_SHARE = 0.3
TRAIL_LINES = 80


class Monkey:
    def __init__(self, user, seed, folder):
        self.user = user
        self.window = user.window
        self.folder = folder
        self.random = np.random.default_rng(seed)
        self.checker = Checker(user)
        self.actions = Counter()
        self.views = Counter()
        self.formulations = Counter()
        self.trail = deque(maxlen=TRAIL_LINES)
        """The last steps, each with what it picked and what the session then did."""
        session = user.session
        session.opened.connect(lambda: self._note(f"opened {session.project.title!r}"))
        session.noticed.connect(lambda text: self._note(f"notice {text!r}"))
        session.history.indexChanged.connect(lambda _: self._note(f"last edit {session.history.undoText()!r}"))

    @property
    def steps(self):
        return self.actions.total()

    def run(self, steps):
        actions = list(WEIGHTS)
        shares = np.array(list(WEIGHTS.values())) / sum(WEIGHTS.values())
        try:
            for _ in range(steps):
                self._step(actions[self.random.choice(len(actions), p=shares)])
            self.check()
        except Exception as error:
            error.add_note(self.last_steps())
            raise

    def last_steps(self):
        return "\n".join(["The last steps:", *self.trail])

    def check(self):
        self.settle()
        if not self.user.session.in_gesture:
            self.checker.check_frame()

    def pick(self, items):
        item = items[self.random.integers(len(items))]
        self._note(f"picked {description(item)}")
        return item

    def visible(self, kind):
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible() and widget.isEnabled()]

    def some(self, kind):
        widgets = self.visible(kind)
        return [self.pick(widgets)] if widgets else []

    def dismiss(self):
        """Close menus and dialogs. A question gets a random answer, and nothing is written outside the folder."""
        while popup := QApplication.activePopupWidget():
            popup.close()
        while is_any_dialog_open() and (dialogs := self.visible(QDialog)):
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
            for timer in self.window.findChildren(KeyPause):
                timer.finish()
            self.user.session.abandon()
        wait_while_working(lambda: self.user.session.is_settled or self.user.session.in_gesture)

    def _step(self, action):
        project = self.user.project
        view = self.window.sidebar.view_id if self.window.sidebar.isVisible() else "no view"
        formulation = project.settings.formulation.name
        self.actions[action.__name__] += 1
        self.views[view] += 1
        self.formulations[formulation] += 1
        self.trail.append(f"{self.steps}. {action.__name__} in {project.title!r}, {view}, {formulation}")
        action(self)
        pause(0)
        self.dismiss()
        if self.random.random() < CHECKED_SHARE:
            self.check()

    def _note(self, words):
        self.trail.append(f"    {words}")


def is_any_dialog_open():
    """This is far quicker than a search of all the window's widgets."""
    return any(isinstance(widget, QDialog) and widget.isVisible() for widget in QApplication.topLevelWidgets())


def description(item):
    """Name a widget, a command or a value in a few words."""
    if not isinstance(item, QObject):
        return getattr(item, "__name__", None) or repr(item)[:80]
    names = (getattr(item, getter, str)() for getter in ("accessibleName", "text", "objectName"))
    return f"{type(item).__name__} {next(filter(None, names), '')[:60]!r}"
