from svmstudio.ui.menus.examples import sample_project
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
