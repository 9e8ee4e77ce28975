from PySide6.QtCore import QTimer

from tests.driver import wait_until


def test_the_window_answers_between_building_a_view_and_painting_it(user, monkeypatch):
    events = []
    user.session.navigate(page="losses")
    chart = user.window.sidebar.page.charts()[0]
    monkeypatch.setattr(chart, "draw", lambda _: events.append("painted"))
    QTimer.singleShot(0, user.window, lambda: QTimer.singleShot(0, user.window, lambda: events.append("answered")))
    wait_until(lambda: len(set(events)) == 2)
    assert events[0] == "answered"
