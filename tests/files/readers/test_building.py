import numpy as np
import pytest

from svmstudio.core.errors import DataError
from svmstudio.files.readers.choices import columns_named
from svmstudio.files.readers.classes import written_classes
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_text
from tests.files.readers.samples import CSV, imported

THREE = "size,hue,mass,kind\n1,red,10,a\n2,blue,?,b\n3,red,30,c\n4,,50,a\n5,blue,20,b\n6,red,?,c\n"


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (("2", "10"), ("2", "10")),
        (("-1", "+1.0"), ("−1", "+1")),
        (("apple", "Pear"), ("apple", "Pear")),
        (("A", "a"), ("A", "a")),
        (("-", "+"), ("-", "+")),
        (("−", "+"), ("−", "+")),
        (("Rh-", "Rh+"), ("Rh-", "Rh+")),
    ],
)
def test_the_later_class_is_positive(labels, names):
    data = imported(f"x,y\n1,{labels[1]}\n2,{labels[0]}\n").data
    assert (data.class_names, data.targets.tolist()) == (names, [1, -1])


@pytest.mark.parametrize(
    ("classes", "names", "y"),
    [
        ({"positive": "B"}, ("not b", "b"), [-1, 1, -1, -1, 1, -1]),
        ({"negative": "b"}, ("b", "not b"), [1, -1, 1, 1, -1, 1]),
        ({"positive": "a", "negative": "c"}, ("c", "a"), [1, -1, 1, -1]),
    ],
)
def test_two_of_many_classes(classes, names, y):
    data = imported(THREE, features=(0,), **classes).data
    assert (data.class_names, data.targets.tolist()) == (names, y)


def test_one_of_two_classes_names_the_other():
    assert imported(CSV, positive="no").data.class_names == ("yes", "no")


def test_the_default_label():
    assert imported("kind,a,b\nM,1,2.5\nB,2,3.5\nM,3,1.5\n").data.target_name == "kind"
    assert imported("kind,a,b\nM,1,2.5\nB,2,3.5\nM,3,1.5\n", task="regress").data.target_name == "b"
    assert imported("kind,a,b\nM,1,0\nB,2,1\nM,3,1\n").data.target_name == "b"
    assert imported("kind,a,b\nM,1,0\nB,2,1\nM,3,1\n", positive="M").data.target_name == "kind"
    assert imported("a,kind,spare\n1,M,\n2,B,\n").data.target_name == "kind"


@pytest.mark.parametrize("text", ["M,1,2.5\nB,2,3.5\n", "M,1,5\nB,2,3\nM,3,9\n"])
def test_in_a_tiny_file_numbers_that_never_repeat_are_no_classes(text):
    assert imported(text).data.class_names == ("B", "M")


@pytest.mark.parametrize("labels", [("5%", "10%"), ("5 mg", "10 mg"), ("1/2", "3/4"), ("1/2", "whole")])
def test_a_class_is_named_as_the_file_spells_it(labels):
    text = "x,y\n" + "1,{}\n2,{}\n".format(*labels) * 2
    assert imported(text, positive=labels[0]).data.targets.tolist() == [1, -1] * 2


def test_only_a_name_makes_an_identifier():
    header = "n,ID,species_id,Id number,width,humid,IDH1 level,constant,y\n"
    names = imported(header + "1,1,1,1,1,1,1,7,0\n2,2,2,2,2,2,2,7,1\n").data.feature_names
    assert names == ("n", "width", "humid", "IDH1 level", "constant")


def test_missing_values_count_only_in_the_rows_and_columns_that_are_used():
    result = imported(THREE, positive="a", negative="b")
    assert (result.data.x[:, 0].tolist(), result.skipped.tolist()) == ([1, 4, 5], [1])


def test_filling_and_one_hot_encoding():
    data = imported(THREE, features=(1, 2), positive="a", missing="fill").data
    assert data.feature_names == ("hue=blue", "hue=red", "mass")
    assert data.x.tolist() == [[0, 1, 10], [1, 0, 25], [0, 1, 30], [0, 1, 50], [1, 0, 20], [0, 1, 25]]


@pytest.mark.parametrize(
    ("text", "choices", "words"),
    [
        (THREE, {"positive": "z"}, "no class “z”"),
        (THREE, {"positive": "a", "negative": "A"}, "both"),
        (THREE, {"task": "regress"}, "needs numbers"),
        (THREE, {"label": 3, "features": (0, 3)}, "both the label and a feature"),
        (THREE.replace("10", "?").replace("30", "?"), {"positive": "a"}, "lose 4 of 6.*“mass” \\(4\\)"),
        ("a,y\n1,0.5\n2,1.5\n3,2.5\n", {}, "--task regress"),
        ("a,y\n1,no\n2,no\n", {}, "only one class"),
        ("a,y\n1,no\n2,no\n?,yes\n", {}, "one class is left"),
        ("a,y\nt,no\nu,yes\nv,yes\nw,no\n", {}, "No column of numbers"),
        ("a,y\n" + "".join(f"w{n},{n % 2}\n" for n in range(5000)), {"features": (0,)}, "one-hot.*limit"),
    ],
)
def test_what_cannot_be_built_says_why(text, choices, words):
    with pytest.raises(DataError, match=words):
        imported(text, **choices)


def test_columns_by_name_number_or_range():
    names = ("Petal Width", "b", "3", "d", "y")
    assert columns_named(names, ["petal_width", "4", "2-3"]) == (0, 3, 1, 2)
    with pytest.raises(DataError, match="no column “9”"):
        columns_named(names, ["9"])


@pytest.mark.parametrize(
    "names",
    [
        ("−1", "+1"),
        ("no", "yes"),
        ("yes", "no"),
        ("10", "2"),
        ("NA", "x"),
        ("1.0", "2"),
        ("a", "1"),
        ("+", "-"),
        ("-", "+"),
        ("ИСТИНА", "ЛОЖЬ"),
    ],
)
def test_written_classes_read_back(names):
    negative, positive = written_classes(names)
    data = imported(f"x,y\n1,{positive}\n2,{negative}\n3,{negative}\n").data
    assert (data.class_names, data.targets.tolist()) == (names, [1, -1, -1])


def test_only_a_plain_two_feature_file_is_clean():
    def is_clean(text):
        return preview(read_text(text), ImportOptions())[0].is_clean

    assert all(map(is_clean, (CSV, CSV.partition("\n")[2])))
    assert not any(map(is_clean, ("Title\n" + CSV, CSV + "1,?,no\n", CSV + "1,2,maybe\n" * 2, THREE)))


def test_the_preview_guesses_the_task_and_the_classes():
    summary, data = preview(read_text(THREE), ImportOptions())
    assert data.class_names == ("a", "b", "c")
    assert summary.row_uses == ("used", "skipped", "used", "used", "used", "skipped")
    _, data = preview(read_text("a,y\n1,0.5\n2,1.5\n3,2.5\n"), ImportOptions())
    assert (data.task, np.sum(data.targets)) == ("regress", 4.5)


def test_the_preview_prefers_a_column_that_is_named_as_a_label():
    _, data = preview(read_text("species,a,year\n" + "auk,1,2007\ngull,2,2008\ntern,3,2009\n" * 2), ImportOptions())
    assert data.target_name == "species"


def test_the_preview_shows_a_typo_in_the_label_instead_of_guessing():
    summary, data = preview(read_text(CSV + "1,2,yse\n"), ImportOptions())
    assert data is None
    assert "only in line 6" in summary.problem
    assert "--" not in summary.problem
