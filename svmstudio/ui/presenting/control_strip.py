"""The slim strip of controls above a presentation."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from svmstudio.analysis import scenes
from svmstudio.core.feature_maps import is_typed
from svmstudio.project.project import Project
from svmstudio.project.scenes import Control
from svmstudio.ui.class_bar import ClassBar
from svmstudio.ui.commands import MENUS
from svmstudio.ui.controls import ChoiceControl, ParameterControl, control_names, make_control
from svmstudio.ui.theme import icon
from svmstudio.ui.widgets import tooltip
from svmstudio.ui.window import Window

TOOLS = ("point", "erase", "probe")
# In text heights: the gap between controls, the least and the most that a slider grows by, and what a list grows by.
GAP = 1.0
LEAST_TRAVEL = 2.0
MOST_TRAVEL = 12.0
CHOICE_ROOM = 2.0
EDGE = 5


def controls_for(project: Project) -> tuple[Control, ...]:
    """Return the scene's controls, else all but the seldom needed ones that are at their defaults."""
    scene = scenes.current(project)
    settings = project.settings
    if scene:
        has_canvas = scenes.shown_layout(project) in ("canvas", "both")
        return tuple(name for name in scene.controls if name != "tools" or has_canvas)
    is_at_default = {
        "task": True,
        "feature_map": settings.feature_map == "none" and project.data.p > 1,
        "slack_exponent": settings.cost_form.slack_exponent == 1,
        "scaling": settings.scaling.kind == "none",
    }
    return ("tools", *(name for name in control_names() if not is_at_default.get(name)))


class MenuButton(QToolButton):
    """Holds all the menus while the menu bar is out of sight."""

    def __init__(self, window: Window) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self._session = window.session
        self.setAccessibleName("Menu")
        self.setToolTip(tooltip("All the menus"))
        self.setMenu(QMenu(self))
        self.menu().addActions([window.commands.menu(name).menuAction() for name in MENUS])
        self._session.restyled.connect(self._restyle)
        self._restyle()

    def _restyle(self) -> None:
        theme = self._session.theme
        self.setIcon(icon("menu", theme.ink, theme))


class ControlStrip(QWidget):
    """Controls run from the left, onto further lines if they must.

    With `has_buttons` it heads a presentation, and the presenter's own buttons keep the top right. That one gives way
    to a scene, which has a strip without them.
    """

    def __init__(self, window: Window, *, has_buttons: bool = True) -> None:
        super().__init__(window)
        self._has_buttons = has_buttons
        self._session = window.session
        self._commands = window.commands
        self.setAccessibleName("Controls")
        self._model_controls = {name: make_control(self._session, name, slim=True) for name in control_names()}
        classes = ClassBar(window.canvas)
        self._undo = self._button("undo")
        self.controls: dict[Control, QWidget] = {
            "tools": _row([self._undo, classes, *map(self._button, TOOLS)]),
            **self._model_controls,
        }
        self._corner = _row(
            [*map(self._button, ("pen", "hide_answer", "present")), MenuButton(window)] if has_buttons else []
        )
        for widget in (*self.controls.values(), self._corner):
            widget.setParent(self)
        self._arranged_for: object = None
        self._session.changed.connect(self._follow)
        self._session.restyled.connect(self._restyle)
        classes.arranged.connect(self._measure_again)
        self._restyle()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._follow()

    def _button(self, name: str) -> QToolButton:
        return self._commands.button(name)

    def _restyle(self) -> None:
        theme = self._session.theme
        for button in self.findChildren(QToolButton):
            button.setIconSize(QSize(theme.text_px, theme.text_px) * 1.35)
        self._measure_again()

    def _measure_again(self) -> None:
        self._arranged_for = None
        self._follow()

    def _applies(self, name: Control) -> bool:
        return name not in self._model_controls or self._model_controls[name].applies

    def _follow(self) -> None:
        session = self._session
        # A slider must not vanish or move while it is being dragged.
        if session.in_gesture and self._arranged_for:
            return
        wanted = controls_for(session.project)
        if self._has_buttons:
            self.setVisible(not session.project.scenes)
        names = [name for name in self.controls if name in wanted and self._applies(name)]
        settings = session.project.settings
        state = (names, self.width(), settings.cost_form.trade_off, is_typed(settings.feature_map))
        if state != self._arranged_for:
            self._arranged_for = state
            for name, control in self.controls.items():
                control.setVisible(name in names)
            self._arrange([self.controls[name] for name in names])

    def _arrange(self, controls: list[QWidget]) -> None:
        em = self._session.theme.text_px
        for part in self.findChildren(QWidget):
            part.ensurePolished()
            part.updateGeometry()
        # In a scene's narrow column, the classes need the room more than a button for Ctrl+Z does.
        self._undo.show()
        self._undo.setHidden(self.controls["tools"].sizeHint().width() > self.width())
        gap = round(GAP * em)
        corner = self._corner.sizeHint()
        height = max(widget.sizeHint().height() for widget in (self._corner, *controls))
        self._corner.setGeometry(self.width() - corner.width() - EDGE, EDGE, corner.width(), height)
        rows: list[list[tuple[QWidget, int]]] = [[]]
        indent = 2 * EDGE if self._has_buttons else 0
        spare = [self._corner.x() - indent if self._has_buttons else self.width() + gap]
        for control in controls:
            if isinstance(control, ParameterControl):
                control.shorten_title(is_short=False)
                control.shorten_title(is_short=control.sizeHint().width() + LEAST_TRAVEL * em > self.width())
            extra = {ParameterControl: LEAST_TRAVEL, ChoiceControl: CHOICE_ROOM}.get(type(control), 0)
            width = min(control.sizeHint().width() + round(extra * em), self.width() - indent)
            if width + gap > spare[-1] and rows[-1]:
                rows.append([])
                spare.append(self.width() - indent if self._has_buttons else self.width() + gap)
            rows[-1].append((control, width))
            spare[-1] -= width + gap
        for line, (row, left_over) in enumerate(zip(rows, spare, strict=True)):
            sliders = [control for control, _ in row if isinstance(control, ParameterControl)]
            left = indent
            for control, width in row:
                grown = width + (min(left_over // len(sliders), round(MOST_TRAVEL * em)) if control in sliders else 0)
                control.setGeometry(left, EDGE + line * (height + EDGE), grown, height)
                left += grown + gap
        self.setFixedHeight(EDGE + len(rows) * (height + EDGE) if controls or self._has_buttons else 0)


def _row(buttons: list[QWidget]) -> QWidget:
    widget = QWidget()
    row = QHBoxLayout(widget)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(2)
    for button in buttons:
        row.addWidget(button)
    return widget
