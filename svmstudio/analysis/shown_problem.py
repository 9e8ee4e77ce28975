"""What a frame gives the pages: data, settings and a solution that belong together."""

from dataclasses import dataclass

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.base import CostForm
from svmstudio.core.model import Solution
from svmstudio.core.settings import Settings


@dataclass(frozen=True)
class ShownProblem:
    data: Dataset
    settings: Settings
    solution: Solution | None = None
    """It passed the KKT check for exactly these points and settings."""
    why_unsolved: str = ""

    @property
    def cost_form(self) -> CostForm:
        """The cost form that the solution solves, or without one, that of the settings."""
        return self.solution.cost_form if self.solution else self.settings.cost_form

    @property
    def knows_cost_form(self) -> bool:
        """Whether `cost_form` is the model's. Until a ν is solved, it only stands in, with a default C or ε."""
        return self.solution is not None or isinstance(self.settings.formulation, CostForm)

    @property
    def slack_symbol(self) -> str:
        """How the cost form's `total_slack` is written."""
        weight = "c" if self.cost_form.is_weighted(self.data) else ""
        power = {1.0: "", 2.0: "²"}.get(self.cost_form.exponent, "ᵏ")
        return f"Σ{weight}ξ{power}"
