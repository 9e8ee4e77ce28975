"""Pasting in the real window, through the real reading process."""

from svmstudio.project import editing
from svmstudio.ui.importing.importer import Importer
from svmstudio.ui.menus.examples import sample_project
from tests.dialogs import answer, showing
from tests.driver import wait_until

PETS = "tail\tmass\tkind\n10\t4000\tcat\n30\t9000\tdog\n35\t8000\tdog\n"


def test_each_paste_joins_the_points_as_one_step_and_keeps_the_model(user):
    before = user.open(sample_project("moons").with_formulation(cost=7.0)).project
    count = len(before.data)
    user.command("class_2")
    # The second paste comes while the first is still being read.
    user.paste("0.5\t0.25\t1\n0.5\t0.75\t-1\n")
    user.paste("40\t50")
    wait_until(lambda: len(user.project.data) == count + 3)
    user.settle()
    assert user.project.data.x[count:].tolist() == [[0.5, 0.25], [0.5, 0.75], [40, 50]]
    assert user.project.data.targets[count:].tolist() == [1, -1, -1]
    assert (user.project.settings, showing(user.window)) == (before.settings, None)
    assert not user.canvas.out_of_view_text()
    user.command("undo")
    assert (len(user.project.data), user.project.view.window) == (count + 2, before.view.window)
    user.command("undo")
    assert user.project == before


def test_a_pasted_project_is_not_dropped_by_the_next_paste(user):
    user.open(sample_project("moons"))
    user.paste(PETS)
    wait_until(lambda: user.project.data.class_names == ("cat", "dog"))
    user.paste("a\tb\tc\n1\t2\tyes\n2\t1\tno\n4\t4\tno\n")
    assert "Pasted data" in answer(user.window, "Cancel")
    user.paste(PETS, "paste_new")
    answer(user.window, "Cancel")
    assert len(user.project.data) == 3


def test_an_empty_canvas_takes_the_names_and_keeps_a_chosen_model(user):
    for empty, scaling in (editing.blank_homework(), "none"), (editing.blank(), "standard"):
        user.open(empty)
        user.paste(PETS)
        wait_until(lambda: not user.window.findChild(Importer))
        assert user.project.data.feature_names == ("tail", "mass")
        assert (user.project.settings.scaling.kind, user.project.title) == (scaling, empty.title)
        assert (user.project.settings == empty.settings) == (scaling == "none")
        user.command("undo")
        assert (len(user.project.data), user.project.settings) == (0, empty.settings)
