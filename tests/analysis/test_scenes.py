from dataclasses import replace

import pytest

from svmstudio.analysis import scenes
from svmstudio.core.dataset import Dataset
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.project import editing
from svmstudio.project.project import Project


@pytest.fixture
def talk():
    """Three scenes, with C = 1, 2 and 3, at the last."""
    project = Project(Dataset.of_targets([[0, 0], [2, 2]], [-1, 1]))
    for cost in (1.0, 2.0, 3.0):
        project = scenes.captured(project.with_formulation(cost=cost))
    return project


def costs(project):
    return [scene.settings.formulation.cost for scene in project.scenes]


def test_a_capture_goes_after_the_present_scene_and_leaves_that_alone(talk):
    project = scenes.captured(scenes.stepped(talk, 0).with_formulation(cost=9.0))
    assert (costs(project), project.scene) == ([1, 9, 2, 3], 1)
    assert not any(scene.draft for scene in project.scenes)
    assert len({scene.title for scene in scenes.captured(scenes.deleted(scenes.rewound(talk))).scenes}) == 3


def test_edits_stay_with_their_scene_even_through_the_file(talk):
    edited = editing.added(talk, [5, 5], 1).with_formulation(cost=7.0)
    back = scenes.stepped(decode_project(encode_project(scenes.stepped(edited, 0))), 2)
    assert (back.data, back.settings) == (talk.data, talk.settings)
    assert scenes.resumed(scenes.stepped(scenes.stepped(back, 1), 2)) == edited
    assert scenes.reset(edited) == talk


def test_looking_around_is_no_change(talk):
    assert not scenes.is_changed(talk.with_view(window=(0, 1, 0, 1), selection=(1,), hide_answer=True))
    assert scenes.is_changed(talk.with_layer("grid", True))


def test_update_move_and_delete(talk):
    assert costs(scenes.updated(talk.with_formulation(cost=5.0))) == [1, 2, 5]
    moved = scenes.moved(talk, 0)
    assert (costs(moved), moved.scene, scenes.is_changed(moved)) == ([3, 1, 2], 0, False)
    shorter = scenes.deleted(talk)
    assert (costs(shorter), shorter.settings.formulation.cost) == ([1, 2], 2)
    none = scenes.deleted(scenes.deleted(shorter))
    assert (none.scenes, none.data) == ((), talk.data)


def test_a_file_starts_at_its_first_scene_unless_it_was_saved_in_mid_edit(talk):
    assert scenes.ready_to_play(talk).scene == 0
    asking = scenes.updated(scenes.rewound(talk).with_view(hide_answer=True))
    assert scenes.ready_to_play(asking.with_view(hide_answer=False)).view.hide_answer
    edited = talk.with_formulation(cost=7.0)
    assert scenes.ready_to_play(edited) == edited


def test_authored_content_is_points_and_scenes_only(talk):
    assert scenes.authored_content(scenes.stepped(talk.with_formulation(cost=7.0), 1)) == scenes.authored_content(talk)
    assert scenes.authored_content(scenes.stepped(editing.added(talk, [5, 5], 1), 1)) != scenes.authored_content(talk)
    assert scenes.authored_content(scenes.revised(talk, caption="Look")) != scenes.authored_content(talk)
    assert scenes.authored_content(replace(talk, scenes=(), scene=0)) == talk.data


def test_looking_around_a_changed_scene_is_no_change(talk):
    edited = editing.added(talk, [5, 5], 1)
    looked_at = edited.with_view(window=(0, 9, 0, 9), selection=(1,), page="lift")
    assert scenes.compared_content(looked_at) == scenes.compared_content(edited)
    assert scenes.compared_content(scenes.stepped(looked_at, 1)) == scenes.compared_content(edited)
    assert scenes.compared_content(edited.with_view(snap=True)) != scenes.compared_content(edited)
