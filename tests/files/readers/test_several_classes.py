import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.guessing.labels import UnclearLabelError
from svmstudio.files.readers.matching import match_table
from svmstudio.files.readers.pasted_rows import fitting_rows
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_table, read_text
from svmstudio.files.writers.points import write_points_csv, write_points_libsvm
from tests.files.readers.samples import imported, without_source


def labelled(labels, name="y"):
    return f"size,{name}\n" + "".join(f"{row * 0.37:.2f},{label}\n" for row, label in enumerate(labels))


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([10, 2, -1] * 2, ("-1", "2", "10")),
        (["tern", "Auk", "gull"] * 2, ("Auk", "gull", "tern")),
        (list(range(1, 27)) * 2, tuple(map(str, range(1, 27)))),
        (list(range(30)) * 2, tuple(map(str, range(30)))),
        (["type 1"] * 5 + ["type 2"] * 5 + ["type 3"], ("type 1", "type 2", "type 3")),
        (["normal"] * 20 + ["abnormal"] * 2 + ["unsure"] * 5, ("abnormal", "normal", "unsure")),
        (["A+", "A-", "A"] * 2, ("A", "A-", "A+")),
    ],
)
def test_a_label_of_several_classes_is_used_whole_and_in_order(labels, names):
    data = imported(labelled(labels)).data
    assert data.class_names == names
    assert [names[index] for index in data.y] == list(map(str, labels))
    assert preview(read_text(labelled(labels)), ImportOptions())[1] == data


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ([1.5, 2.5, 3.5] * 3, "regression"),
        (list(range(20, 45)) * 3, "regression"),
        ([0] * 60 + list(range(1, 15)) * 2, "regression"),
        (["setosa", "virginica", "versicolor"] * 4 + ["setsoa"], "“setsoa” .only in line 14. looks like .* “setosa”"),
        (["red wine", "red-wine", "white wine"] * 4, "another spelling"),
        ([0, 1] * 10 + [11], "“11” .only in line 22. may be a typing mistake"),
    ],
)
def test_doubtful_classes_are_refused_unless_all_are_asked_for(labels, words):
    with pytest.raises(DataError, match=words):
        imported(labelled(labels))
    _, data = preview(read_text(labelled(labels)), ImportOptions("classify", classes=(None, None)))
    assert len(data.class_names) == len(set(labels))


def test_a_class_of_one_row_among_several_large_ones_is_pointed_out():
    notes = imported(labelled(["a", "b", "c"] * 10 + ["zebra"])).notes
    assert any("typing mistakes: “zebra” (only in line 32)" in note for note in notes)


def test_over_thirty_classes_are_refused():
    with pytest.raises(DataError, match="31 classes, and the limit is 30"):
        imported(labelled([f"c{k}" for k in range(31)] * 3))


def test_a_last_column_of_several_values_is_a_question_beside_a_likelier_one():
    rows = "".join(f"{('auk', 'gull', 'tern')[n // 4]},{n}.5,{2007 + n % 3}\n" for n in range(12))
    with pytest.raises(UnclearLabelError, match=r"“bird” .* “year”"):
        imported("bird,mass,year\n" + rows)
    assert imported("bird,mass,group\n" + rows).data.target_name == "group"
    assert imported("bird,mass,year\n" + rows, label=2).data.class_names == ("2007", "2008", "2009")


def test_skipping_rows_never_loses_a_class():
    with pytest.raises(DataError, match="Every row of “c”"):
        imported("a,b,y\n1,2,a\n2,3,a\n3,4,b\n4,5,b\n5,?,c\n")


def test_test_rows_and_pasted_rows_take_the_datas_classes():
    data = imported(labelled(["a", "b", "not a"] * 2)).data
    rows = match_table(read_text("size,y\n1,not a\n2,B\n3,z\n"), data, labelled=True)
    assert (rows.y.tolist(), rows.other_classes) == ([2, 1], "“z”")
    assert fitting_rows(read_text("7.5\tb\n8.5\ta\n"), data, 0).y.tolist() == [1, 0]
    assert fitting_rows(read_text("7.5\n8.5\n"), data, 2).y.tolist() == [2, 2]


@pytest.mark.parametrize(
    "names",
    [
        ("a", "b", "c"),
        ("2", "5", "10"),
        ("−1", "+1", "Class 3"),
        ("NA", "na", "?"),
        ("=1", "#2", "1.0"),
        ("T", "F", "true"),
    ],
)
def test_saved_points_keep_their_classes(names, tmp_path):
    data = Dataset.of([[k + 0.5, k * k] for k in range(6)], [0, 1, 2] * 2, class_names=names)
    write_points_csv(tmp_path / "points", data)
    table = read_table(tmp_path / "points")
    assert without_source(build_dataset(table, guess_choices(table)).data) == data
    write_points_libsvm(tmp_path / "points", data)
    table = read_table(tmp_path / "points")
    assert build_dataset(table, guess_choices(table)).data.y.tolist() == data.y.tolist()
