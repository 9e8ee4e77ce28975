"""The figures that a scene can show under its caption."""

from dataclasses import dataclass

from svmstudio.analysis.class_wording import shown_verdict_sentence
from svmstudio.analysis.frame import Frame, FrameStatus
from svmstudio.analysis.live_numbers import AWAITED, WITHHELD, LiveNumbers, LiveValue
from svmstudio.analysis.wording import verdict_title
from svmstudio.project.notation import in_notation
from svmstudio.project.scenes import Readout

READOUT_TITLES: dict[Readout, str] = {
    "verdict": "Verdict",
    "support": "Support vectors",
    "weights": "β",
    "intercept": "β₀",
    "norm": "‖β‖",
    "width": "Margin width",
    "rho": "Threshold ρ",
    "errors": "Training errors",
    "test_errors": "Test errors",
    "total_slack": "Total slack Σξ",
    "objective": "Primal objective",
    "dual": "Dual objective",
    "probe": "f at the probe",
    "line_clearance": "Your line's margin",
}
"""Each but the verdict is also the name of a live number."""
_ERROR_TITLES = {"regress": "Outside the tube", "novelty": "Outside the frontier"}


@dataclass(frozen=True)
class ShownReadout:
    title: str
    value: LiveValue


def shown_readouts(readouts: tuple[Readout, ...], frame: Frame, numbers: LiveNumbers) -> list[ShownReadout]:
    """Return those of the readouts that this kind of model has."""
    project = frame.project
    task = project.data.task
    is_lacking = {
        "weights": not project.settings.kernel.is_linear,
        "width": task != "classify",
        "rho": task != "novelty",
    }
    shown = []
    for name in readouts:
        title = READOUT_TITLES[name]
        if name == "errors":
            title = _ERROR_TITLES.get(task, title)
        elif name == "width" and not project.settings.is_in_own_units:
            title = "Width in feature space"
        if not is_lacking.get(name):
            value = _verdict(frame) if name == "verdict" else numbers.read(name)
            shown.append(ShownReadout(in_notation(title, project.view.notation), value))
    return shown


def why_unsolved(frame: Frame) -> str:
    """Return why the present project has no solution, or "" if it has one or may yet get one."""
    has_failed = frame.shown.status is FrameStatus.FAILED and not frame.is_unfinished
    return shown_verdict_sentence(frame) if has_failed else ""


def _verdict(frame: Frame) -> LiveValue:
    machine = frame.shown.machine
    if frame.is_hidden:
        return LiveValue(WITHHELD)
    return LiveValue(verdict_title(machine), is_current=True) if machine and not frame.is_behind else LiveValue(AWAITED)
