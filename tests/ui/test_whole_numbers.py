"""No number is cut short, and no axis is numbered beyond what its quantity can be."""

import re

import numpy as np
import pytest
from PySide6.QtGui import QFontMetricsF

from svmstudio.core.arithmetic import parse
from svmstudio.core.dataset import Dataset
from svmstudio.project.project import Project
from svmstudio.ui.charts.text_fitting import shortened
from svmstudio.ui.panels.table_cells import cell_texts
from svmstudio.ui.theme import LIGHT
from tests.degenerate import LINEAR
from tests.driver import pause
from tests.ui.pages.charts import svg_of


def far_apart(features=2):
    x = np.random.default_rng(0).normal(size=(20, features))
    y = np.repeat([-1, 1], 10)
    return Project(Dataset.of_targets(1234 * (x + 9 * y[:, None]), y), LINEAR)


def test_a_narrow_column_gets_the_room_that_its_numbers_need(user):
    user.open(far_apart())
    table = user.window.sidebar.solution.table
    rows = table.source.rows[:3]
    for index, column in enumerate(table.source.columns[:-1]):
        table.setColumnWidth(index, 20)
        table.grab()
        room = table.columnWidth(index)
        texts = cell_texts(table.fontMetrics(), column, rows, room)
        assert max(text.width for text in texts) <= room
        assert [parse(text.text) for text in texts] == pytest.approx(column.values[rows], rel=0.01, abs=1e-9)


def test_the_weights_take_more_lines_where_one_is_too_short(user):
    solution = user.open(far_apart(features=4)).solution
    evidence = user.window.sidebar.solution.evidence
    evidence.setFixedWidth(200)
    pause(0)
    (cell,) = [cell for cell in evidence.cells if cell.text.count(", ") == 3 and cell.text.startswith("(")]
    assert list(map(parse, cell.text.strip("()").split(", "))) == pytest.approx(solution.weights, rel=1e-3)
    assert cell.box.height() >= 2 * evidence.fontMetrics().height()


def test_a_shortened_text_has_each_number_whole_or_not_at_all(qapp):
    text = "loss 12.75 and penalty −3.125e−10 in all"
    font = LIGHT.font()
    widths = range(round(QFontMetricsF(font).horizontalAdvance(text)) + 2)
    numbers = {number for width in widths for number in re.findall(r"\S*\d[^\s…]*", shortened(text, font, width))}
    assert numbers == {"12.75", "−3.125e−10"}


def test_a_long_heading_wraps(user):
    user.open(far_apart().with_formulation(cost=0.000123))
    table = user.page("own_line").table
    height = table.height()
    table.setFixedWidth(130)
    pause(0)
    assert "0.000123<" in svg_of(table)
    assert table.height() > height


@pytest.mark.parametrize(("page", "chart", "most"), [("tuning", "chart", 100), ("path", "multipliers", 1)])
def test_an_axis_is_numbered_only_where_its_quantity_can_be(user, page, chart, most):
    user.open(far_apart())
    axis = getattr(user.page(page), chart).up
    ((_, ticks),) = axis.tickValues(*axis.range, 4000)
    assert 0 <= min(ticks) < max(ticks) <= most
