import pytest
from PySide6.QtCore import QObject

from svmstudio.core.findings import Verdict
from svmstudio.files.examples import real_example
from svmstudio.project import editing
from svmstudio.ui.menus.examples import FIRST_EXAMPLE, sample_project
from svmstudio.ui.session import Session
from tests.driver import wait_until


def test_a_cancel_does_not_outlive_its_project(user):
    user.session.open(sample_project("moons", 60_000, 0.6).with_kernel(gamma=200.0).with_formulation(cost=1000.0))
    wait_until(lambda: user.session.is_slow)
    user.session.cancel()
    assert user.settle().machine.verdict is Verdict.STOPPED
    assert user.open(sample_project("moons")).machine.verdict is Verdict.OPTIMAL


def test_fewer_features_and_clearing_keep_the_users_choices():
    project = real_example("iris").with_view(hide_answer=True, notation="data_mining", probe=(1.0,) * 4, axes=(3, 2))
    for changed in (project.with_features((2, 3)), editing.cleared(project)):
        view = changed.view
        assert (view.hide_answer, view.notation, view.probe, view.axes) == (True, "data_mining", None, (0, 1))


@pytest.fixture
def requests(user, monkeypatch):
    """The requests that the session sends to the worker."""
    sent = []
    submit = user.session.runner.submit

    def record(job, request, **callbacks):
        sent.append(request)
        submit(job, request, **callbacks)

    monkeypatch.setattr(user.session.runner, "submit", record)
    return sent


def test_signals_come_in_one_order_with_or_without_a_gesture(user, requests):
    session = user.session
    project = user.open(sample_project("moons")).project
    requests.clear()
    heard = []
    for name in ("changed", "change_committed", "refreshed"):
        getattr(session, name).connect(lambda name=name: heard.append((name, len(requests))))
    session.preview(project.with_kernel(gamma=3.0))
    session.commit(project.with_kernel(gamma=4.0), "Change γ")
    assert heard == [("changed", 0), ("refreshed", 1), ("changed", 1), ("change_committed", 1), ("refreshed", 2)]


def test_a_change_that_also_resizes_the_canvas_makes_one_request_for_the_new_size(user, requests):
    project = user.open(sample_project("moons")).project
    width = user.session.viewport.width
    requests.clear()
    user.session.commit(project.with_kernel(gamma=3.0).with_view(page="gram"), "Change γ")
    user.settle()
    assert [request.viewport for request in requests] == [user.canvas.mapping.viewport]
    assert user.session.viewport.width < width


def test_zooming_asks_the_worker_only_where_contours_depend_on_the_viewport(user, requests):
    for projection, expected in (("features", 1), ("margin", 0)):
        user.open(sample_project("moons").with_view(projection=projection))
        requests.clear()
        user.canvas.zoom(2)
        user.settle()
        assert len(requests) == expected


def test_panels_follow_a_drag_on_the_canvas_less_often_and_catch_up_while_it_lasts(user):
    user.open(sample_project(FIRST_EXAMPLE))
    session = user.session
    heard = []
    session.paced.connect(lambda: heard.append(session.frame))
    start = session.frame.positions[0]
    user.press(start)
    heard.clear()
    for step in range(1, 6):
        user.move(start + 0.1 * step)
    assert session.in_gesture
    assert heard == []
    wait_until(lambda: heard and heard[-1] is session.frame and not session.frame.is_behind)
    user.release(start + 0.5)
    assert heard[-1] is session.frame


@pytest.mark.parametrize(
    "change",
    [
        lambda session: session.navigate(hide_answer=True),
        lambda session: session.commit(session.project.with_formulation(cost=7.0), "Set C"),
        lambda session: session.preview(session.project.with_formulation(cost=7.0)),
    ],
    ids=["navigate", "commit", "preview"],
)
def test_no_change_is_announced_before_every_listener_knows_of_the_new_project(qtbot, change):
    owner = QObject()
    session = Session(owner)
    heard = []
    session.opened.connect(lambda: change(session))
    session.opened.connect(lambda: heard.append("opened"))
    session.changed.connect(lambda: heard.append("changed"))
    session.runner.close()
    session.open(sample_project("moons"))
    assert heard == ["opened", "changed"]
    assert not session.in_gesture
    assert not session.history.count()
