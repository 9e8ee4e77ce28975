"""What the table of multipliers can show."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from svmstudio.analysis.frame import UNKNOWN, Frame
from svmstudio.analysis.projection import feature_title
from svmstudio.analysis.wording import NEGLIGIBLE_SLACK, label_text, state_titles
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dataset import classes_of
from svmstudio.core.errors import SettingError
from svmstudio.core.features import dense
from svmstudio.core.findings import State
from svmstudio.core.formulations.c_svc import CSVC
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
    look: Literal["number", "id", "class", "word"] = "number"
    write: Callable[[Project, Indices, float], Project] | None = None
    bar_classes: Vector | None = None
    """Given for a column with bars: the signs that choose their colours."""


def columns_of(frame: Frame, chosen: ColumnSet, say: Callable[[str], str]) -> list[TableColumn]:
    """Return one set of columns. `say` puts a text into the project's notation."""
    builder = _ColumnBuilder(frame, say)
    if chosen == "coordinates":
        return builder.coordinates()
    if chosen == "probe":
        return builder.probe_terms()
    return builder.signed() if chosen == "signed" else builder.multipliers()


class _ColumnBuilder:
    def __init__(self, frame: Frame, say: Callable[[str], str]) -> None:
        self._frame = frame
        self._say = say
        self._data = frame.project.data
        self._y = self._data.targets
        self._regress = self._data.task == "regress"
        self._has_classes = self._data.task == "classify"
        solution = frame.solution
        self._mu = self._training_values(solution.mu if solution else None)
        self._signed_mu = self._mu * self._y if self._has_classes else self._mu
        self._f = self._values(solution.f if solution else None)
        largest = float(np.abs(solution.mu).max(initial=0)) if solution else 1
        self._mu_text = partial(_multiplier_text, largest)

    def multipliers(self) -> list[TableColumn]:
        solution = self._frame.solution
        cost_form = self._frame.project.settings.cost_form
        columns = [self._number()] if self._regress else self._number_and_label()
        columns.append(self._multiplier())
        if isinstance(cost_form, CSVC) and cost_form.asks_for_weights and not cost_form.hard_margin:
            bounds = self._training_values(solution.bounds if solution else None)
            tip = "This point's own bound: C times its class's weight."
            columns.append(TableColumn("Cᵢ", tip, bounds, lambda bound: show(bound, 3), 3.2))
        if self._regress:
            columns.append(TableColumn("y − f", "The residual.", self._y - self._f, width=4.8))
        elif not self._has_classes:
            columns.append(
                TableColumn("f", "0 on the frontier, and negative if the point is novel.", self._f, width=4.8)
            )
        else:
            tip = "The point's margin: 1 on its own H, 0 on the boundary, negative if misclassified."
            columns.append(TableColumn("y·f", tip, self._y * self._f, width=4.4))
        slack = self._training_values(solution.slack if solution else None)
        columns.append(TableColumn("ξ", "The slack: how far the point falls short.", slack, _slack_text, 3.7))
        return [*columns, self._state()]

    def signed(self) -> list[TableColumn]:
        say = self._say
        text = self._mu_text
        if self._regress:
            middle = [
                TableColumn(say("μ"), "The multiplier of the tube's upper edge.", self._mu.clip(min=0), text, 4.4),
                TableColumn(say("μ*"), "The multiplier of the tube's lower edge.", (-self._mu).clip(min=0), text, 4.4),
            ]
        else:
            tip = "The signed coefficient of this point's kernel in f: scikit-learn's dual_coef_."
            middle = [self._multiplier(), TableColumn(say("μ·y"), tip, self._signed_mu, text, 4.9)]
        return [*self._number_and_label(), *middle, TableColumn("f", "The decision value f(x).", self._f)]

    def coordinates(self) -> list[TableColumn]:
        # A slice, which unlike `columns` does not copy dense data.
        values = dense(self._data.x[:, :MOST_FEATURE_COLUMNS])
        features = [self._feature(feature, column) for feature, column in enumerate(values.T)]
        return [*self._number_and_label(), *features, self._multiplier()]

    def probe_terms(self) -> list[TableColumn]:
        solution = self._frame.solution
        probe = self._frame.project.view.probe
        terms = None
        if solution and probe is not None:
            terms = np.zeros(len(solution.mu))
            terms[solution.function.rows] = solution.function.terms(np.array(probe))
        terms = self._values(terms)
        kernel_values = terms / np.where(self._signed_mu, self._signed_mu, np.nan)
        kernel = TableColumn("K(x, xᵢ)", "The kernel between the probe and this point.", kernel_values, width=5)
        title = self._say("μyK" if self._has_classes else "term")
        tip = self._say("This point's term of f at the probe. The terms and β₀ add up to f.")
        term = TableColumn(title, tip, terms, width=4.9, bar_classes=terms)
        return [*self._number_and_label(), self._multiplier(), kernel, term]

    def _values(self, values: Vector | None) -> Vector:
        """Return an array of the solution for the present rows, or all NaN if there is none."""
        return np.full(len(self._data), np.nan) if values is None else self._frame.aligned(values)

    def _training_values(self, values: Vector | None) -> Vector:
        return np.where(self._data.test, np.nan, self._values(values))

    def _number(self) -> TableColumn:
        ids = self._data.ids
        digits = len(str(ids[-1])) if len(ids) else 1
        width = max(2.4, digits * 0.65 + 0.9)
        return TableColumn("#", "The point's number.", ids.astype(float), lambda value: f"{value:.0f}", width, "id")

    def _number_and_label(self) -> list[TableColumn]:
        """Novelty detection has labels only where a file gave them."""
        if self._data.task != "novelty":
            return [self._number(), self._label()]
        names = self._data.class_names
        tip = "The label, which only scores the model."
        label = TableColumn("label", tip, self._data.y.astype(float), lambda y: names[int(y)], 4.4, "word")
        return [self._number()] if self._data.y.all() else [self._number(), label]

    def _label(self) -> TableColumn:
        if self._regress:
            return TableColumn("y", "The target.", self._y, show, 4.2, write=_write_label)
        return TableColumn("y", "The class: +1 or −1.", self._y, label_text, 3.2, "class", _write_label)

    def _multiplier(self) -> TableColumn:
        title = self._say("μ − μ*" if self._regress else "μ")
        tip = self._say("The multiplier: how hard the point pushes. Only points with μ > 0 shape f.")
        signs = self._y if self._has_classes else self._mu
        return TableColumn(title, tip, self._mu, self._mu_text, 4.9, bar_classes=signs)

    def _state(self) -> TableColumn:
        titles = state_titles(self._data, self._frame.project.settings)
        states = np.where(self._frame.states == UNKNOWN, np.nan, self._frame.states)
        tip = "Where the point stands."
        return TableColumn("state", tip, states, lambda state: titles[State(int(state))], 4.4, "word")

    def _feature(self, feature: int, values: Vector) -> TableColumn:
        name = feature_title(self._data.feature_names[feature])
        tip = f"{name}. Double-click or type to change it."
        write = partial(_write_feature, feature)
        return TableColumn(name, tip, values, lambda value: show(value, 6), 7, write=write)


def _write_label(project: Project, rows: Indices, value: float) -> Project:
    if project.data.task == "regress":
        return project.with_data(project.data.labelling(rows, value))
    if abs(value) != 1:
        raise SettingError("A class is +1 or −1.")
    return project.with_data(project.data.labelling(rows, classes_of(value)))


def _write_feature(feature: int, project: Project, rows: Indices, value: float) -> Project:
    points = project.data.points(rows)
    points[:, feature] = value
    return project.with_data(project.data.moving(rows, points))


def _multiplier_text(largest: float, mu: float) -> str:
    """Format a multiplier to suit the largest one. It is written "0" only if it is exactly that."""
    if mu == 0:
        return "0"
    decimals = 3 if largest < 100 else 1
    if 10.0**-decimals <= abs(mu) < 1e5 and largest >= 0.05:
        return show_fixed(mu, decimals)
    return show(mu, 3)


def _slack_text(slack: float) -> str:
    return show_fixed(slack) if slack > NEGLIGIBLE_SLACK else "0"
