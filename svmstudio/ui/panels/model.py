"""The Model panel: the kernel and the formulation with their parameters, the scaling, the axes and the layers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QToolButton, QVBoxLayout, QWidget

from svmstudio.analysis.wording import kernel_formula
from svmstudio.core.formulations.base import SLACK_EXPONENT
from svmstudio.ui.controls import SettingsWatcher, control_names, make_control
from svmstudio.ui.layers import LAYER_OPTIONS, LayerBox
from svmstudio.ui.panels.axes import AxesControl
from svmstudio.ui.panels.class_weights import ClassWeightsControl
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ScrollingPanel, label

SCALING_NOTES = {
    "none": "",
    "standard": "Fitted on (x − mean) / SD of each feature.",
    "range": "Fitted on each feature stretched to [−1, 1].",
}


class ModelPanel(ScrollingPanel):
    def __init__(self, session: Session) -> None:
        super().__init__("Model")
        self._session = session
        self.controls = {name: make_control(session, name) for name in control_names()}
        self.weights = ClassWeightsControl(session)
        self.axes = AxesControl(session)
        self._formula = label(role="faint", wrap=True, tip="The kernel, with the present numbers.")
        self._scaling = label(role="warning", wrap=True)
        self._credit = label(role="faint", wrap=True)
        self._layers = QGridLayout()
        self._layers.setVerticalSpacing(3)
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(12, 10, 12, 4)
        column.setSpacing(5)
        column.addWidget(label("Model", "heading"))
        for name, control in self.controls.items():
            column.addWidget(control)
            if name == "kernel":
                column.addWidget(self._formula)
        for widget in (self._scaling, self.weights, self.axes):
            column.addWidget(widget)
        self.more_layers = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more_layers.setText("More ▾")
        self.more_layers.setAccessibleName("More layers")
        self._layers.addWidget(label("Show", "heading"), 0, 0)
        self._layers.addWidget(self.more_layers, 0, 1, Qt.AlignmentFlag.AlignRight)
        self._layer_boxes = {
            layer: LayerBox(session, layer, option.short_title, option.tip)
            for layer, option in LAYER_OPTIONS.items()
            if option.short_title
        }
        for index, box in enumerate(self._layer_boxes.values()):
            self._layers.addWidget(box, 1 + index // 2, index % 2)
        column.addSpacing(4)
        column.addLayout(self._layers)
        column.addWidget(self._credit)
        column.addStretch()
        self.setWidget(body)
        self.setMinimumWidth(228)
        SettingsWatcher(self, session).changed.connect(self._follow)
        session.opened.connect(self._hide_slack_exponent)
        self._follow()

    def _hide_slack_exponent(self) -> None:
        """The exponent stays on offer when it is slid back to 1, but not into the next project."""
        self.controls[SLACK_EXPONENT.name].hide()
        self._follow()

    def _follow(self) -> None:
        project = self._session.project
        settings = project.settings
        for name, control in self.controls.items():
            # The slack exponent is seldom needed, so it appears only once it differs from 1.
            is_left_out = name == SLACK_EXPONENT.name and settings.cost_form.exponent == 1 and not control.isVisible()
            control.setVisible(control.applies and not is_left_out)
        mapped = f"⟨h(x), h(x′)⟩, h = the {settings.feature_map} map"
        self._formula.setText("K = " + (kernel_formula(settings.kernel) if settings.feature_map == "none" else mapped))
        for widget, text in (
            (self._scaling, SCALING_NOTES[settings.scaling.kind]),
            (self._credit, project.data.credit),
        ):
            widget.setText(text)
            widget.setVisible(bool(text))
        self.weights.setVisible(self.weights.applies)
        self.axes.setVisible(self.axes.applies)
        for layer, box in self._layer_boxes.items():
            box.setEnabled(LAYER_OPTIONS[layer].applies(self._session.frame))
