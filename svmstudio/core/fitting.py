"""Fitting a model, cold or from the last one."""

from collections.abc import Callable

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import StudioError
from svmstudio.core.findings import Finding, Reason, Verdict
from svmstudio.core.machine.fitter import MachineFitter
from svmstudio.core.model import Machine, Model
from svmstudio.core.settings import Settings
from svmstudio.core.solver.budget import BudgetError


def fit(data: Dataset, settings: Settings, *, diagnose: bool = True) -> Model:
    """Return the model for this data, solved cold. Without `diagnose` it has any optimal μ, and no costly notes."""
    return Fitter(diagnose=diagnose).fit(data, settings)


def refused(error: StudioError) -> Model:
    """Return the model that stands for a fit which raised this error."""
    finding = Finding(Reason.FAILED, names=(str(error),))
    if isinstance(error, BudgetError):
        finding = Finding(Reason.BUDGET_TOO_SMALL, error.args, finding.names)
    return Model((Machine(Verdict.STOPPED, finding),))


def fit_machine(data: Dataset, settings: Settings, *, diagnose: bool = True) -> Machine:
    """Return the one machine of two classes, or of a regression, solved cold."""
    return MachineFitter(diagnose=diagnose).fit(data, settings)


class Fitter:
    """Fits one model after another. Each machine starts from its own last solution."""

    def __init__(self, *, diagnose: bool = True) -> None:
        self._machine_fitter = MachineFitter(diagnose=diagnose)

    def fit(
        self,
        data: Dataset,
        settings: Settings,
        *,
        commit: bool = True,
        should_stop: Callable[[], bool] | None = None,
        on_progress: Callable[[Model], None] | None = None,
        time_limit: float | None = None,
    ) -> Model:
        """Return the model. The options are those of `MachineFitter.fit`."""
        machine = self._machine_fitter.fit(
            data,
            settings,
            commit=commit,
            should_stop=should_stop,
            on_progress=(lambda preview: on_progress(Model((preview,)))) if on_progress else None,
            time_limit=time_limit,
        )
        return Model((machine,))
