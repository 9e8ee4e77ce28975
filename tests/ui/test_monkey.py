import pytest

from svmstudio.ui.menus.examples import sample_project
from tests.monkey.checks import assert_same_work
from tests.monkey.monkey import Monkey


def test_after_any_run_of_actions_the_shown_solution_equals_a_cold_solve(user, tmp_path):
    user.open(sample_project("moons"))
    monkey = Monkey(user, seed=0, folder=tmp_path)
    monkey.run(250)
    assert monkey.checker.done["comparisons"] > 15


def test_so_does_each_machine_of_several_classes(user, tmp_path):
    user.open(sample_project("five_clusters"))
    monkey = Monkey(user, seed=1, folder=tmp_path)
    monkey.run(120)
    assert monkey.checker.done["checks of several classes"] > 3


def test_a_fault_says_what_differed_and_which_steps_led_to_it(user, tmp_path, monkeypatch):
    work = user.open(sample_project("moons")).project

    def lose_the_cost(monkey):
        monkey.user.session.commit(work.with_formulation(cost=monkey.pick([7.0])), "Set C")
        assert_same_work(monkey.user.project, work)

    monkeypatch.setattr("tests.monkey.monkey.WEIGHTS", {lose_the_cost: 1})
    with pytest.raises(AssertionError, match=r"^project.settings.formulation.cost is 7.0, not 3.0\nThe last") as fault:
        Monkey(user, seed=0, folder=tmp_path).run(1)
    assert fault.value.__notes__[0].splitlines()[1:] == [
        f"1. lose_the_cost in {work.title!r}, multipliers, c_svc",
        "    picked 7.0",
        "    last edit 'Set C'",
    ]
