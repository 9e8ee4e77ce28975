"""The list of formulations. The first one for a task is that task's default."""

from svmstudio.core.dataset import Task
from svmstudio.core.errors import SettingError
from svmstudio.core.formulations import c_svc, epsilon_svr, nu_svc, nu_svr, one_class
from svmstudio.core.formulations.base import Formulation

FORMULATIONS: dict[str, type[Formulation]] = {
    formulation.name: formulation
    for formulation in (
        c_svc.CSVC,
        nu_svc.NuClassification,
        epsilon_svr.EpsilonSVR,
        nu_svr.NuRegression,
        one_class.OneClass,
    )
}


def formulation_named(name: str) -> type[Formulation]:
    if name not in FORMULATIONS:
        raise SettingError(f"There is no formulation called “{name[:40]}”. Choose from {', '.join(FORMULATIONS)}.")
    return FORMULATIONS[name]


def formulations_for(task: Task) -> list[type[Formulation]]:
    return [formulation for formulation in FORMULATIONS.values() if formulation.task == task]
