"""The Path over C page, in the real window."""

import numpy as np
from PySide6.QtCore import Qt

from svmstudio.ui.menus.examples import sample_project
from tests.driver import wait_until
from tests.ui.pages.charts import MOVE, PRESS, RELEASE, mouse, svg_of_page


def test_dragging_stepping_and_playing_move_the_cost_in_undoable_steps(user):
    user.open(sample_project("outlier"))
    page = user.page("path")
    history = user.session.history
    start = user.project.settings
    chart = page.multipliers
    path = page.usable.path
    assert "hard margin from" in svg_of_page(page)
    assert len({each.mapping.to_pixels((0, 0))[0, 0] for each in page.charts()}) == 1

    mouse(chart, (0, 0.5), PRESS)
    mouse(chart, (-1, 0.5), MOVE, MOVE, RELEASE)
    assert (user.solution.cost, history.count(), page.warning) == (0.1, 1, "")
    mouse(chart, (0, 0.5), PRESS)
    user.keys("Esc", user.window)
    mouse(chart, (1, 0.5), MOVE, RELEASE)
    assert (user.solution.cost, history.count()) == (0.1, 1)

    before = user.solution
    change = next(change for change in path.changes if change.cost > 0.1)
    page.next_button.click()
    assert path.data.ids[change.row] in user.project.view.selection
    assert user.solution.states[change.row] == change.after != before.states[change.row]
    assert f"#{path.data.ids[change.row]} " in page.readout.text()
    page.previous_button.click()
    assert user.solution.cost < change.cost

    row, step = np.argwhere((path.shares.T > 0.4) & (path.shares.T < 0.6))[0]
    place = np.log10(path.costs[step]), path.shares[step, row]
    mouse(chart, place, PRESS, RELEASE, keys=Qt.KeyboardModifier.ShiftModifier)
    assert user.project.view.selection == (path.data.ids[row],)

    steps = history.count()
    cost = user.project.settings.cost_form.cost
    chart.setFocus()
    for key in ("Right", "Right", "Right"):
        user.keys(key)
    assert user.solution.cost > cost
    page.play_button.click()
    wait_until(lambda: user.project.settings.cost_form.cost > 3 * cost)
    user.page(None)
    assert history.count() == steps + 2

    page = user.page("path")
    page.play_button.click()
    user.session.undo()
    assert (page.play_button.text(), user.session.in_gesture) == ("Play", False)
    history.setIndex(0)
    assert user.project.settings == start
