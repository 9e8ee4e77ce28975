from svmstudio.core.model import Verdict
from svmstudio.files.examples import real_example
from svmstudio.project import editing
from svmstudio.ui.menus.examples import sample_project
from tests.driver import wait_until


def test_a_cancel_does_not_outlive_its_project(user):
    user.session.open(sample_project("moons", 60_000, 0.6).with_kernel(gamma=200.0).with_settings(cost=1000.0))
    wait_until(lambda: user.session.is_slow)
    user.session.cancel()
    assert user.settle().model.verdict is Verdict.STOPPED
    assert user.open(sample_project("moons")).model.verdict is Verdict.OPTIMAL


def test_fewer_features_and_clearing_keep_the_users_choices():
    project = real_example("iris").with_view(hide_answer=True, notation="data_mining", probe=(1.0,) * 4, axes=(3, 2))
    for changed in (project.with_features((2, 3)), editing.cleared(project)):
        view = changed.view
        assert (view.hide_answer, view.notation, view.probe, view.axes) == (True, "data_mining", None, (0, 1))
