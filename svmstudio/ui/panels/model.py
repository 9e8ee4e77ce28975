"""The Model panel. From the top: what is learnt, the kernel and the trade-off, and then what is seldom needed."""

from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from svmstudio.analysis.wording import kernel_formula
from svmstudio.core.features import is_sparse
from svmstudio.core.formulations.base import SLACK_EXPONENT
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.project.project import Project
from svmstudio.ui.controls import ChoiceControl, SettingsWatcher, control_names, make_control
from svmstudio.ui.feature_map import PRESET_COORDINATES, InducedKernelFormula
from svmstudio.ui.fold import Fold
from svmstudio.ui.panels.axes import AxesControl
from svmstudio.ui.panels.class_weights import ClassWeightsControl
from svmstudio.ui.panels.layers import LayersFold
from svmstudio.ui.panels.notation import NotationControl
from svmstudio.ui.panels.words import WordsControl
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import ScrollingPanel, label

SCALING_NOTES = {
    "none": "",
    "standard": "Fitted on (x − mean) / SD of each feature.",
    "range": "Fitted on each feature stretched to [−1, 1].",
}
SPARSE_SCALING_NOTES = {
    "standard": "Fitted on x / SD of each feature. It is not centred, so that its zeros stay.",
    "range": "Fitted on each feature stretched to a width of 2. It is not centred, so that its zeros stay.",
}


def _built_in_formula(project: Project) -> str:
    """Return a built-in kernel's formula, or a preset map's. A typed one is typeset under its field."""
    settings = project.settings
    if settings.feature_map in PRESET_COORDINATES:
        return f"h = ({PRESET_COORDINATES[settings.feature_map]})"
    return "" if settings.kernel.formula or settings.feature_map != "none" else f"K = {kernel_formula(settings.kernel)}"


def _scaling_note(project: Project) -> str:
    scaling = project.settings.scaling
    keeps_zeros = scaling.kind != "none" and is_sparse(project.data.x) and not scaling.is_centred
    return (SPARSE_SCALING_NOTES if keeps_zeros else SCALING_NOTES)[scaling.kind]


class ModelPanel(ScrollingPanel):
    def __init__(self, session: Session) -> None:
        super().__init__("Model")
        self._session = session
        self._had_options = False
        self.controls = {name: make_control(session, name) for name in control_names()}
        self.weights = ClassWeightsControl(session)
        self.axes = AxesControl(session)
        self.words = WordsControl(session)
        self._formula = label(role="faint", wrap=True, tip="The kernel with the present numbers, or the map.")
        self.induced_kernel = InducedKernelFormula(session, "K =")
        self._scaling = label(role="warning", wrap=True)
        self._credit = label(role="faint", wrap=True)
        self._optional = (self.weights, self.axes)
        """The further controls, each of which is shown only while it `applies`."""
        self.options = Fold(session, "Scaling and weights")
        for widget in (self.controls["scaling"], self.weights):
            self.options.column.addWidget(widget)
        self.notation = NotationControl(session)
        self.layers = LayersFold(session)
        body = QWidget()
        self.column = QVBoxLayout(body)
        """Ends in a stretch. What is added goes to the foot of the panel."""
        self.column.setContentsMargins(12, 12, 12, 8)
        self.column.setSpacing(5)
        self.column.addWidget(label("Model", "title"))
        self._add_sentence()
        self._add_rule()
        for part in (self.options, self._scaling, self.layers, self.notation, self.axes, self._credit):
            self.column.addWidget(part)
        self.column.addStretch()
        self.setWidget(body)
        self.setMinimumWidth(228)
        SettingsWatcher(self, session).changed.connect(self._follow)
        session.opened.connect(self._start_afresh)
        self._follow()
        kernels = self.controls["kernel"]
        assert isinstance(kernels, ChoiceControl)
        kernels.choice.activated.connect(self._offer_formula)

    def _offer_formula(self) -> None:
        if self.controls["formula"].applies:
            self.controls["formula"].setFocus()

    def _add_sentence(self) -> None:
        trade_off_names = {parameter.name for each in FORMULATIONS.values() for parameter in each.parameters}
        first_of_trade_off = next(name for name in self.controls if name in trade_off_names)
        for name, control in self.controls.items():
            if name == first_of_trade_off:
                self._add_rule()
            if name == "kernel":
                self.column.addWidget(self.words)
            if not self.options.isAncestorOf(control):
                self.column.addWidget(control)
            if name == "feature_map":
                self.column.addWidget(self._formula)
                self.column.addWidget(self.induced_kernel)

    def _add_rule(self) -> None:
        rule = QFrame()
        rule.setProperty("role", "rule")
        self.column.addSpacing(4)
        self.column.addWidget(rule)
        self.column.addSpacing(4)

    def _start_afresh(self) -> None:
        """Put away what was brought out for the last project, such as an exponent that was slid back to 1."""
        self._had_options = False
        self.options.button.setChecked(False)
        self.controls[SLACK_EXPONENT.name].hide()

    def _follow(self) -> None:
        project = self._session.project
        settings = project.settings
        for name, control in self.controls.items():
            # The slack exponent is seldom needed, so it appears only once it differs from 1.
            is_left_out = name == SLACK_EXPONENT.name and settings.cost_form.exponent == 1 and not control.isVisible()
            control.setVisible(control.applies and not is_left_out)
        self.induced_kernel.show_map(settings.feature_map, project.data.p)
        for widget, text in (
            (self._formula, _built_in_formula(project)),
            (self._scaling, _scaling_note(project)),
            (self._credit, project.data.credit),
        ):
            widget.setText(text)
            widget.setVisible(bool(text))
        for optional in self._optional:
            optional.setVisible(optional.applies)
        # Scaling and weights change the model, so they unfold when they come into use.
        has_options = settings.scaling.kind != "none" or self.weights.is_in_use
        if has_options and not self._had_options:
            self.options.button.setChecked(True)
        self._had_options = has_options
