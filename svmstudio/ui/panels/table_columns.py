"""What the table of multipliers can show."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from svmstudio.analysis.frame import UNKNOWN, Frame
from svmstudio.analysis.probabilities import row_probabilities
from svmstudio.analysis.projection import feature_title
from svmstudio.analysis.report_table import ReportCell, ShownNumber
from svmstudio.analysis.tally import Tally
from svmstudio.analysis.wording import NEGLIGIBLE_SLACK, label_text, state_titles
from svmstudio.core.arithmetic import parse
from svmstudio.core.arrays import Indices, Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import dense, is_sparse, take_rows, with_column_value
from svmstudio.core.findings import State
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.numbers import show, show_fixed
from svmstudio.core.phrases import start_of_text
from svmstudio.project.class_looks import ClassLook
from svmstudio.project.classes import relabelled, typed_class
from svmstudio.project.project import Project

ColumnSet = Literal["multipliers", "signed", "coordinates", "probe", "probabilities"]
MOST_FEATURE_COLUMNS = 200
# Sparse data has only as many columns as make this many cells, since each is made dense.
MOST_SPARSE_CELLS = 4_000_000
_SHOWN_CHARACTERS = 60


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
    write: Callable[[Project, Indices, str], Project] | None = None
    bar_classes: Vector | None = None
    """Given for a column with bars: the signs that choose their colours."""
    class_looks: tuple[ClassLook, ...] = ()
    """Given where the values are indices of several classes."""

    @property
    def is_left_aligned(self) -> bool:
        return self.look == "word" or bool(self.class_looks)

    def report_cell(self, row: int) -> ReportCell:
        value = float(self.values[row])
        if math.isnan(value):
            return None
        return self.text(value) if self.is_left_aligned else ShownNumber(value, self.text(value))


@dataclass(frozen=True, eq=False)
class ColumnRows:
    """Some rows of these columns, for a report. The cells are made as they are read, since there may be millions."""

    columns: Sequence[TableColumn]
    rows: Indices

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[list[ReportCell]]:
        return ([column.report_cell(row) for column in self.columns] for row in self.rows.tolist())


def columns_of(frame: Frame, chosen: ColumnSet, say: Callable[[str], str]) -> list[TableColumn]:
    """Return one set of columns. `say` puts a text into the project's notation."""
    if frame.shows_whole_model:
        return _whole_model_columns(frame, chosen)
    builder = _ColumnBuilder(frame, say)
    if chosen == "coordinates":
        return builder.coordinates()
    if chosen == "probe":
        return builder.probe_terms()
    if chosen == "probabilities":
        return builder.probabilities()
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
        columns = [_number(self._data)] if self._regress else self._number_and_label()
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
            tip = "The functional margin: 1 on the edge of the margin, 0 on the boundary, negative if misclassified."
            columns.append(TableColumn("y·f", tip, self._y * self._f, width=4.4))
        slack = self._training_values(solution.slack if solution else None)
        columns.append(
            TableColumn("ξ", "The slack: by how much the point violates its constraint.", slack, _slack_text, 3.7)
        )
        return [*columns, self._state()]

    def signed(self) -> list[TableColumn]:
        say = self._say
        text = self._mu_text
        if self._regress:
            middle = [
                TableColumn(
                    say("μ"), "The Lagrange multiplier of the tube's upper edge.", self._mu.clip(min=0), text, 4.4
                ),
                TableColumn(
                    say("μ*"), "The Lagrange multiplier of the tube's lower edge.", (-self._mu).clip(min=0), text, 4.4
                ),
            ]
        else:
            tip = "The signed coefficient of this point's kernel in f: scikit-learn's dual_coef_."
            middle = [self._multiplier(), TableColumn(say("μ·y"), tip, self._signed_mu, text, 4.9)]
        return [*self._number_and_label(), *middle, TableColumn("f", "The decision value f(x).", self._f)]

    def coordinates(self) -> list[TableColumn]:
        return [*self._number_and_label(), *_features(self._data), self._multiplier()]

    def probabilities(self) -> list[TableColumn]:
        probability = _probability("+1", row_probabilities(self._frame)[:, 1])
        return [*self._number_and_label(), TableColumn("f", "The decision value f(x).", self._f), probability]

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

    def _number_and_label(self) -> list[TableColumn]:
        """Novelty detection has labels only where a file gave them."""
        if self._data.task != "novelty":
            return [_number(self._data), self._label()]
        names = self._data.class_names
        tip = "The label, which only scores the model."
        label = TableColumn("label", tip, self._data.y.astype(float), lambda y: names[int(y)], 4.4, "word")
        return [_number(self._data)] if self._data.y.all() else [_number(self._data), label]

    def _label(self) -> TableColumn:
        if self._regress:
            return TableColumn("y", "The target.", self._y, show, 4.2, write=_write_label)
        return TableColumn("y", "The class: +1 or −1.", self._y, label_text, 3.2, "class", _write_label)

    def _multiplier(self) -> TableColumn:
        title = self._say("μ − μ*" if self._regress else "μ")
        tip = self._say("The Lagrange multiplier. The points with μ > 0 are the support vectors.")
        signs = self._y if self._has_classes else self._mu
        return TableColumn(title, tip, self._mu, self._mu_text, 4.9, bar_classes=signs)

    def _state(self) -> TableColumn:
        titles = state_titles(self._data, self._frame.project.settings)
        states = np.where(self._frame.states == UNKNOWN, np.nan, self._frame.states)
        tip = "The point's KKT state. A support vector is bound if its multiplier is at the upper limit, else free."
        return TableColumn("state", tip, states, lambda state: titles[State(int(state))], 4.4, "word")


def _whole_model_columns(frame: Frame, chosen: ColumnSet) -> list[TableColumn]:
    """Return the columns of several classes, which have no one μ: what the machines together say of each point."""
    data = frame.project.data
    looks = frame.project.looks
    tally = frame.tally

    def name(index: float) -> str:
        return looks[int(index)].name

    def values(field: Callable[[Tally], NDArray[Any]]) -> Vector:
        return frame.aligned(field(tally).astype(np.float64)) if tally else np.full(len(data), np.nan)

    actual = TableColumn(
        "class", "The actual class.", data.y.astype(float), name, 6.4, "class", _write_label, None, looks
    )
    if chosen == "coordinates":
        return [_number(data), actual, *_features(data)]
    if chosen == "probabilities":
        classes = zip(data.class_names, row_probabilities(frame).T, strict=True)
        return [_number(data), actual, *(_probability(name, p) for name, p in classes)]
    tip = "The class that the whole model predicts."
    predicted = TableColumn("predicted", tip, values(attrgetter("predicted")), name, 6.4, "word", class_looks=looks)
    scores = values(attrgetter("own_scores"))
    if frame.model and frame.model.sides and frame.model.sides[0].negative is None:
        score = TableColumn("own f", "The f of the machine for the point's actual class.", scores)
    else:
        score = TableColumn("votes", "How many machines vote for the point's actual class.", scores, _whole_text, 3.6)
    tip = "In how many machines the point is a support vector. Select it to see which."
    supports = np.where(data.test, np.nan, values(attrgetter("supports")))
    return [_number(data), actual, predicted, score, TableColumn("SV in", tip, supports, _whole_text, 3.4)]


def _probability(name: str, values: Vector) -> TableColumn:
    width = min(max(3.8, 0.6 * len(name) + 2.6), 9)
    return TableColumn(f"P({name})", f"The probability that the point is of class {name}.", values, width=width)


def _number(data: Dataset) -> TableColumn:
    width = max(2.4, len(str(data.last_id)) * 0.65 + 0.9)
    return TableColumn("#", "The point's number.", data.ids.astype(float), _whole_text, width, "id")


def _texts(data: Dataset, name: str) -> TableColumn:
    texts = data.source.column_at(name, data.ids)

    def start_of(value: float) -> str:
        return start_of_text(texts.text_of(value - 1), _SHOWN_CHARACTERS)

    # A word whose value is 0 would be drawn faint.
    return TableColumn(name, "The start of the text.", texts.values + 1, start_of, 20, "word")


def _features(data: Dataset) -> list[TableColumn]:
    if data.bag:
        return [_texts(data, data.bag.column)]
    columns = []
    count = min(MOST_FEATURE_COLUMNS, MOST_SPARSE_CELLS // max(len(data), 1) if is_sparse(data.x) else data.p)
    more = f" The table has the first {count} of the {data.p:,} features." if count < data.p else ""
    # A slice, which unlike `columns` does not copy dense data.
    for feature, values in enumerate(dense(data.x[:, :count]).T):
        name = feature_title(data.shown_names[feature])
        tip = f"{name}. Double-click or type to change it.{more}"
        write = partial(_write_feature, feature)
        columns.append(TableColumn(name, tip, values, lambda value: show(value, 6), 7, write=write))
    return columns


def _write_label(project: Project, rows: Indices, text: str) -> Project:
    if project.data.task == "regress":
        return project.with_data(project.data.labelling(rows, parse(text)))
    return relabelled(project, rows, typed_class(project.data, text))


def _write_feature(feature: int, project: Project, rows: Indices, text: str) -> Project:
    points = with_column_value(take_rows(project.data.x, rows), feature, parse(text))
    return project.with_data(project.data.moving(rows, points))


def _whole_text(value: float) -> str:
    return f"{value:.0f}"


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
