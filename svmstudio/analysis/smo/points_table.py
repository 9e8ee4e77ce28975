"""Each training point's multiplier and KKT condition in a state of SMO, with the worst violator first."""

from collections.abc import Sequence

import numpy as np

from svmstudio.analysis.report_table import ReportCell, ReportTable, RowsOnDemand, ShownNumber
from svmstudio.analysis.smo.state import SmoState
from svmstudio.analysis.wording import label_text
from svmstudio.core.dataset import Dataset
from svmstudio.core.model import Solution
from svmstudio.core.numbers import show, show_fixed
from svmstudio.project.notation import Notation, in_notation


def points_table(data: Dataset, solution: Solution, state: SmoState, notation: Notation) -> ReportTable:
    violating = np.searchsorted(data.ids, state.violators)
    others = np.setdiff1d(np.flatnonzero(~data.test), violating)
    order = np.concatenate([violating, others[np.argsort(-solution.mu[others], kind="stable")]])

    def cells(place: int) -> Sequence[ReportCell]:
        row = order.item(place)
        point = data.ids.item(row)
        label = data.targets.item(row)
        mu = solution.mu.item(row)
        margin = label * solution.f.item(row)
        violation = state.violations.item(place) if place < len(violating) else 0.0
        return (
            point,
            ShownNumber(label, label_text(label)),
            ShownNumber(mu, state.fractions.get(point) or show(mu)),
            ShownNumber(margin, show_fixed(margin)),
            in_notation(_condition(solution, row), notation),
            ShownNumber(violation, f"✗ {show(violation, 3)}" if violation else "✓"),
        )

    header = ("Point", "y", in_notation("μ", notation), "y·f", "KKT requires", "Violation")
    return ReportTable("Multipliers and KKT conditions", header, RowsOnDemand(len(order), cells))


def _condition(solution: Solution, row: int) -> str:
    if not solution.mu[row]:
        return "y·f ≥ 1"
    if solution.cost_form.exponent == 2:
        return "y·f = 1 − μ/(2C)"
    return "y·f ≤ 1" if solution.mu[row] == solution.bounds[row] else "y·f = 1"
