"""Choosing the label, the features and the classes again gives what importing again would, and loses no edit."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from svmstudio.core.errors import DataError
from svmstudio.core.features import dense
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.files.readers.matching import match_table
from svmstudio.files.readers.preparing import prepared_project
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_text
from svmstudio.files.readers.restored_table import restored_table
from svmstudio.project import classes, editing
from svmstudio.project.kept_models import keeping
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.tasks import choose_task
from tests.degenerate import DEGENERATE
from tests.files.readers.samples import without_source

HEADER = "id,mpg,power,origin,turbo,kind\n"
CARS = HEADER + "".join(
    f"{100 + k},{10.5 + 2 * k},{'?' if k == 4 else 90 - k * k},"
    f"{('US', 'EU')[k % 2]},{k > 6},{('van', 'car', 'bus')[k % 3]}\n"
    for k in range(12)
)
CHOICES = [
    ImportOptions("classify", 5, (1, 2), (None, None)),
    ImportOptions("classify", 5, (1, 3, 4), ("van", "bus")),
    ImportOptions("classify", 5, (2, 3), (None, "car"), "fill"),
    ImportOptions("classify", 1, (2, 5), threshold="median"),
    ImportOptions("classify", 1, (4,), threshold=15),
    ImportOptions("classify", 4, (1, 2), ("False", "True")),
    ImportOptions("regress", 2, (1, 3)),
    ImportOptions("novelty", 5, (1, 2), (None, "van")),
    ImportOptions("novelty", None, (1, 2), has_label=False),
]


def opened(options, text=CARS):
    summary, data = preview(read_text(text), options)
    assert data, summary.problem
    return Project.opening(data)


def prepared(project, options=None, **changes):
    restored = restored_table(project.data)
    return prepared_project(project, restored, replace(options or restored.options, **changes)).project


def labels(data):
    return [data.class_names[index] for index in data.y]


def assert_same_points(data, expected):
    assert (data.feature_names, data.class_names, data.task) == (
        expected.feature_names,
        expected.class_names,
        expected.task,
    )
    assert dense(data.x).tolist() == dense(expected.x).tolist()
    assert (data.y.tolist(), data.test.tolist()) == (expected.y.tolist(), expected.test.tolist())


def test_any_choices_lead_to_any_others_even_after_saving():
    projects = [decode_project(encode_project(opened(options))) for options in CHOICES]
    for first, second in permutations(range(len(CHOICES)), 2):
        changed = prepared(projects[first], CHOICES[second])
        assert_same_points(changed.data, projects[second].data)
        assert_same_points(prepared(changed, CHOICES[first]).data, projects[first].data)
        changed.data.check_origins()


@pytest.mark.parametrize("options", CHOICES)
def test_the_present_choices_are_found_again(options):
    project = opened(options)
    assert restored_table(project.data).options == options
    assert without_source(prepared(project).data) == without_source(project.data)


def test_the_median_is_of_the_rows_that_are_used():
    assert opened(CHOICES[3]).data.class_names == ("mpg ≤ 22.5", "mpg > 22.5")
    data = opened(ImportOptions("classify", 1, (4,))).data
    assert (data.class_names[1], data.y.sum()) == ("mpg > 21.5", 6)


def test_edits_the_numbers_of_points_and_the_model_survive():
    project = editing.choose_kernel(opened(CHOICES[0]), Linear).with_formulation(
        cost=7.0, class_weights=(1.0, 2.0, 3.0)
    )
    project = editing.deleted(project, np.array([1]))
    project = project.with_data(project.data.moving(np.array([0]), [[-5, 0]]))
    project = classes.relabelled(classes.renamed_class(project, 0, "lorry"), np.array([0]), 1)
    project = editing.added(project, [3, 3], 2)
    changed = prepared(project, features=(1,))
    assert changed.data.x[[0, -1], 0].tolist() == [-5, 3]
    assert labels(changed.data) == [*labels(project.data)[:3], "car", *labels(project.data)[3:]]
    assert (changed.data.class_names, changed.settings.formulation) == (
        project.data.class_names,
        project.settings.formulation,
    )
    assert changed.settings.kernel == Linear()
    assert prepared(project, features=(2,)).data.ids.tolist() == project.data.ids.tolist()
    as_read = restored_table(changed.data).table.names.index("kind as read")
    assert labels(prepared(changed, label=as_read).data)[:2] == ["van", "bus"]


@pytest.mark.parametrize(
    "edit",
    [
        lambda project: editing.flipped(project, np.array([0])),
        lambda project: editing.added(project, [1, 1], 0),
        lambda project: classes.renamed_class(project, 0, "three"),
        lambda project: editing.added(classes.added_class(project), [[1, 1], [2, 2]], 2),
    ],
)
def test_classes_that_were_left_out_do_not_count_as_missing_after_an_edit(edit):
    digits = "a,b,digit\n" + "".join(f"{k * k},{k % 7},{k % 10}\n" for k in range(40))
    project = edit(opened(ImportOptions("classify", 2, (0, 1), ("3", "8")), digits))
    once = prepared(project, features=(0,))
    restored = restored_table(once.data)
    twice = prepared_project(once, restored, replace(restored.options, features=(0, 1)))
    assert labels(once.data) == labels(twice.project.data) == labels(project.data)
    assert "Left out 32 rows of other classes." in twice.notes
    assert restored.table.names == ("a", "b", "digit", "digit as read")


def test_a_class_that_was_left_out_can_be_chosen_after_an_edit():
    project = classes.renamed_class(opened(CHOICES[1]), 0, "lorry")
    assert labels(prepared(project, classes=("lorry", "car")).data) == ["lorry", "car"] * 4


@pytest.mark.parametrize(
    "edit",
    [
        lambda project: classes.removed_class(project, 0),
        lambda project: classes.added_class(classes.removed_class(project, 1)),
        lambda project: prepared(project, classes=("van", "bus")),
    ],
)
def test_the_weights_of_a_kept_model_follow_their_classes(edit):
    project = opened(CHOICES[0])
    weighted = Recipe.of(project.with_formulation(class_weights=(1.0, 1.0, 9.0)).settings)
    changed = edit(keeping(project, weighted, "Vans count"))
    [kept] = changed.view.kept
    weights = dict(
        zip(changed.data.class_names, kept.recipe.settings.formulation.weights_by_class(changed.data), strict=True)
    )
    assert (kept.name, weights.pop("van"), set(weights.values())) == ("Vans count", 9, {1})


@pytest.mark.parametrize(
    "edit", [lambda project: project.with_features((1,)), lambda project: prepared(project, features=(2,))]
)
def test_a_typed_map_keeps_to_its_feature_in_a_kept_model_too(edit):
    project = editing.choose_map(opened(CHOICES[0]), "x2, x2^2")
    changed = edit(keeping(project, Recipe.of(project.settings)))
    assert changed.view.kept[0].recipe.settings.feature_map == changed.settings.feature_map == "x1, x1^2"


def test_renumbering_a_map_gives_no_warning():
    project = editing.choose_map(opened(CHOICES[0]), "x2, x2^2")
    restored = restored_table(project.data)
    assert not prepared_project(project, restored, replace(restored.options, features=(2,))).warnings


def test_a_test_file_follows_the_new_choices_with_the_rows_that_it_left_out():
    project = opened(CHOICES[1])
    rows = read_text("Kind,MPG,origin,turbo,power\nVAN,11,eu,True,80\ncar,40,Asia,False,5\n")
    project = match_table(rows, project.data, labelled=True).added_to(project, "test.csv")
    data = prepared(decode_project(encode_project(project)), CHOICES[0]).data
    assert (labels(data.taking(data.test)), data.x[data.test].tolist()) == (["van", "car"], [[11, 80], [40, 5]])
    split = prepared(project, CHOICES[3]).data
    assert (split.class_names[1], split.y[split.test].tolist(), split.test_files.names) == (
        "mpg > 22.5",
        [0, 1],
        ("test.csv",),
    )
    without_file = project.with_data(project.data.training)
    assert not prepared(without_file, CHOICES[0]).data.test.any()


def test_held_out_points_stay_and_the_same_share_of_further_points_joins_them():
    project = opened(CHOICES[1])
    project = project.with_new_split(holding_out(project.data, 0.25, 3))
    assert prepared(project, features=(1,)).data.test.tolist() == project.data.test.tolist()
    data = prepared(project, classes=(None, None)).data
    assert sorted(labels(data.taking(data.test))) == ["bus", "car", "van"]
    assert np.array_equal(data.test[np.array(labels(data)) != "car"], project.data.test)
    assert "split=held out" not in prepared(project, features=(1, 6)).data.feature_names


def test_features_that_were_dropped_on_the_canvas_can_be_brought_back():
    project = opened(CHOICES[1])
    assert_same_points(prepared(project.with_features((0, 3)), CHOICES[1]).data, project.data)


def test_clicked_points_can_be_prepared_too():
    project = Project(SAMPLES["moons"].generate(12))
    assert without_source(prepared(project).data) == project.data
    data = prepared(project, label=1, classes=None, features=(0,)).data
    assert data.y.tolist() == (project.data.x[:, 1] > np.median(project.data.x[:, 1])).tolist()


def test_learning_a_value_brings_back_the_numbers_of_a_split_label():
    project = opened(CHOICES[3])
    values = choose_task(project, "regress")
    assert (values.data.target_name, values.data.y[:2].tolist()) == ("mpg", [10.5, 12.5])
    assert choose_task(values, "classify").data == project.data


def test_the_classes_of_a_sparse_matrix_can_be_changed():
    text = "".join(f"{k % 3} {k + 1}:1 {30_000 + k}:2\n" for k in range(9))
    project = opened(ImportOptions("classify", classes=("0", "1")), text)
    project = match_table(read_text("2 3:1 40000:5\n1 2:1\n"), project.data, labelled=True).added_to(project, "test")
    data = prepared(decode_project(encode_project(project)), classes=(None, None)).data
    assert labels(data) == list("012012012" + "21")
    assert (data.x.sum(axis=1).tolist(), data.test.sum()) == ([3] * 9 + [6, 1], 2)


def test_a_test_file_may_use_the_old_name_of_a_renamed_class():
    project = classes.renamed_class(classes.renamed_class(opened(CHOICES[2]), 0, "big"), 1, "small")
    rows = match_table(read_text("power,origin,kind\n1,US,bus\n2,US,Car\n3,EU,big\n"), project.data, labelled=True)
    assert rows.y.tolist() == [0, 1, 0]


def test_many_short_unused_columns_are_saved_compressed():
    text = "".join(",".join(map(str, [k, *[k % 3] * 200, k % 2])) + "\n" for k in range(100))
    project = opened(ImportOptions("classify", 201, (0,)), text)
    content = encode_project(project)
    assert len(content) < 20_000
    assert decode_project(content) == project


@pytest.mark.parametrize("name", [name for name, data in DEGENERATE.items() if len(data)])
def test_awkward_data_comes_back_as_it_is_or_has_too_few_classes(name):
    data = DEGENERATE[name]
    project = Project.opening(data)
    if data.task == "classify" and len(set(data.y)) == 1 and data.is_multiclass:
        with pytest.raises(DataError, match="only one class"):
            prepared(project)
    else:
        assert_same_points(prepared(project).data, data)


def test_a_column_of_numbers_in_one_file_and_of_words_in_another_keeps_both():
    project = opened(CHOICES[0])
    rows = match_table(
        read_text("id,mpg,power,kind\nA7,1,2,van\nB8,1,2,van\nC9,1,2,van\n,3,4,bus\n101,5,6,car\n"),
        project.data,
        labelled=True,
    )
    data = rows.added_to(project, "test.csv").data
    assert data.source.texts("id", data.ids[[0, 1, -5, -2, -1]]) == ["100", "101", "A7", "", "101"]
