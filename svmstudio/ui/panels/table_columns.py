"""What the table of multipliers can show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.projection import feature_title
from svmstudio.analysis.wording import label_text, state_titles
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.errors import SettingError
from svmstudio.core.model import State
from svmstudio.core.numbers import show, show_fixed
from svmstudio.project.project import Project

ColumnSet = Literal["multipliers", "signed", "coordinates", "probe"]
MOST_FEATURE_COLUMNS = 200


@dataclass(frozen=True, eq=False)
class TableColumn:
    title: str
    tip: str
    values: Vector
    """One for each row of the data, NaN where there is none."""
    text: Callable[[float], str] = show_fixed
    width: float = 4.0
    """In text heights."""
    look: Literal["number", "class", "word"] = "number"
    write: Callable[[Project, Indices, float], Project] | None = None
    bar_classes: Vector | None = None
    """Given for a column with bars: the signs that choose their colours."""


def _write_label(project: Project, rows: Indices, value: float) -> Project:
    if project.data.task == "classify" and abs(value) != 1:
        raise SettingError("A class is +1 or −1.")
    return project.with_data(project.data.labelling(rows, value))


def _feature_column(project: Project, feature: int) -> TableColumn:
    def write(project: Project, rows: Indices, value: float) -> Project:
        point = project.data.x[rows]
        point[:, feature] = value
        return project.with_data(project.data.moving(rows, point))

    name = feature_title(project.data.feature_names[feature])
    return TableColumn(
        name, f"{name}. Double-click or type to change it.", project.data.x[:, feature], _exact, 7, write=write
    )


def _exact(value: float) -> str:
    return show(value, 6)


def _multiplier_text(largest: float) -> Callable[[float], str]:
    """A multiplier is written "0" only if it is exactly that."""
    decimals = 3 if largest < 100 else 1
    return lambda mu: (
        "0"
        if mu == 0
        else show_fixed(mu, decimals)
        if 10.0**-decimals <= abs(mu) < 1e5 and largest >= 0.05
        else show(mu, 3)
    )


def columns_of(frame: Frame, chosen: ColumnSet, say: Callable[[str], str]) -> list[TableColumn]:
    project = frame.project
    solution = frame.solution
    data = project.data
    regress = project.data.task == "regress"
    blank = np.full(len(data), np.nan)
    mu, f, slack, bounds = (
        np.where(data.test & (name != "f"), np.nan, frame.aligned(getattr(solution, name))) if solution else blank
        for name in ("mu", "f", "slack", "bounds")
    )
    digits = len(str(data.ids[-1])) if len(data) else 1
    number = TableColumn(
        "#", "The point's number.", data.ids.astype(float), lambda value: f"{value:.0f}", max(2.4, digits * 0.65 + 0.9)
    )
    label = (
        TableColumn("y", "The target.", data.y, show, 4.2, write=_write_label)
        if regress
        else TableColumn("y", "The class: +1 or −1.", data.y, label_text, 3.2, "class", _write_label)
    )
    text = _multiplier_text(float(np.abs(solution.mu).max(initial=0)) if solution else 1)
    tip = "The multiplier: how hard the point pushes. Only points with μ > 0 shape f."
    bar = TableColumn(say("μ − μ*" if regress else "μ"), say(tip), mu, text, 4.9, bar_classes=mu if regress else data.y)
    signed = mu if regress else mu * data.y
    if chosen == "coordinates":
        return [number, label, *(_feature_column(project, j) for j in range(min(data.p, MOST_FEATURE_COLUMNS))), bar]
    if chosen == "probe":
        terms = blank
        if solution and project.view.probe is not None:
            terms = np.zeros(len(solution.mu))
            terms[solution.function.rows] = solution.function.terms(np.array(project.view.probe))
            terms = frame.aligned(terms)
        kernel = TableColumn(
            "K(x, xᵢ)",
            "The kernel between the probe and this point.",
            terms / np.where(signed, signed, np.nan),
            width=5,
        )
        tip = "This point's term of f at the probe. The terms and β₀ add up to f."
        return [
            number,
            label,
            bar,
            kernel,
            TableColumn(say("term" if regress else "μyK"), say(tip), terms, width=4.9, bar_classes=terms),
        ]
    if chosen == "signed":
        tip = "The signed coefficient of this point's kernel in f: scikit-learn's dual_coef_."
        above = TableColumn(say("μ"), "The multiplier of the tube's upper edge.", mu.clip(min=0), text, 4.4)
        below = TableColumn(say("μ*"), "The multiplier of the tube's lower edge.", (-mu).clip(min=0), text, 4.4)
        middle = [above, below] if regress else [bar, TableColumn(say("μ·y"), tip, signed, text, 4.9)]
        return [number, label, *middle, TableColumn("f", "The decision value f(x).", f)]
    titles = state_titles(data, project.settings)
    states = np.where(frame.states >= 0, frame.states, np.nan)
    weighted = not (regress or project.settings.hard_margin) and project.settings.asks_for_weights
    return [
        number,
        *([] if regress else [label]),
        bar,
        *(
            [
                TableColumn(
                    "Cᵢ", "This point's own bound: C times its class's weight.", bounds, lambda c: show(c, 3), 3.2
                )
            ]
            * weighted
        ),
        TableColumn("y − f", "The residual.", data.y - f, width=4.8)
        if regress
        else TableColumn(
            "y·f",
            "The point's margin: 1 on its own H, 0 on the boundary, negative if misclassified.",
            data.y * f,
            width=4.4,
        ),
        TableColumn(
            "ξ",
            "The slack: how far the point falls short.",
            slack,
            lambda xi: show_fixed(xi) if xi > 1e-7 else "0",
            3.7,
        ),
        TableColumn("state", "Where the point stands.", states, lambda state: titles[State(int(state))], 4.4, "word"),
    ]
