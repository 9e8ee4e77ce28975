from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from svmstudio.core.defaults import suited_to
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import fit, fit_machine
from svmstudio.files.readers.matching import read_matching
from svmstudio.project.project import Project
from tests.files.readers.samples import CSV, LIBSVM, imported, npz, without_source

BODY = CSV.partition("\n")[2]
LABEL_FIRST = "no,9,1.5,-2\nyes,9,0.25,3\n"


@pytest.fixture
def match(tmp_path):
    def matched(content, data, **options):
        path = tmp_path / "test.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_matching(path, data, **{"labelled": True, **options})

    return matched


@pytest.mark.parametrize("training", [CSV, BODY])
@pytest.mark.parametrize(
    "text", ["a,b,kind\n1,2,YES\n", "1,2,yes\n", ",a,b,kind\n0,1,2,yes\n", npz(X=[[1, 2], [1, 2]], y=["yes"] * 2)]
)
def test_columns_match_by_name_or_else_by_order(match, training, text):
    matched = match(text, imported(training).data)
    assert (matched.x[0].tolist(), matched.y[0]) == ([1, 2], 1)


def test_named_columns_may_be_in_any_order_among_others(match):
    assert match("Kind,extra,B,A\nno,7,2,1\n", imported(CSV).data).x.tolist() == [[1, 2]]


def test_a_file_without_a_header_follows_the_training_file(match):
    data = imported(LABEL_FIRST, label=0, features=(2, 3)).data
    for each in (data, without_source(data)):
        matched = match("yes,9,1,2\n", each)
        assert (matched.x.tolist(), matched.y.tolist()) == ([[1, 2]], [1])


@pytest.mark.parametrize("text", ["a,b\n1,2\n", "1,2\n", "a,b,kind\n1,2,\n", "1:1 2:2\n"])
def test_an_unlabelled_file(match, text):
    matched = match(text, imported(CSV).data, labelled=False)
    assert (matched.x.tolist(), matched.y) == ([[1, 2]], None)


def test_the_training_encoding_and_fills_are_used(match):
    data = imported("hue,m,y\nred,1,0\nblue,2,1\nred,9,1\n", features=(0, 1)).data
    text = "hue,m,y\nBlue,?,0\n?,5,1\ngreen,6,1\nred,7,0\n"
    assert match(text, replace(data, fills_missing=True)).x.tolist() == [[1, 0, 2], [0, 1, 5], [0, 0, 6], [0, 1, 7]]
    assert (match(text, data).lines.tolist(), match(text, data).skipped) == ([4, 5], 2)


def test_other_classes_are_the_rest_or_are_left_out(match):
    text = "x,y\n1,a\n2,b\n3,c\n"
    assert match(text, imported(text, positive="a").data).y.tolist() == [1, 0, 0]
    pair = match(text, imported(text, positive="a", negative="c").data)
    assert (pair.y.tolist(), pair.other_classes) == ([1, 0], "“b”")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,c,kind\n1,2,no\n", "no column “b”"),
        ("a,b\n1,2\n", "no labels"),
        ("1,2,3,4,no\n", "5 columns"),
        ("a,b,kind\n1,2,0\n", "No row"),
    ],
)
def test_a_file_that_does_not_match_says_why(match, text, words):
    with pytest.raises(DataError, match=f"test.txt: .*{words}"):
        match(text, imported(CSV).data)


def test_features_that_were_picked_from_numbered_columns_keep_their_places(match):
    data = imported("1,2,3,0\n4,5,6,1\n", features=(0, 2)).data
    for text in ("7,8,1\n", "7,1\n", "7,8,1,0\n"):
        assert match(text, data, labelled=False).x.tolist() == [[7, 1]]


def test_a_spare_column_is_not_taken_for_the_label_unless_it_holds_the_classes(match):
    with pytest.raises(DataError, match="Add a header"):
        match("101,1.5,2\n", imported(CSV).data, labelled=False)


def test_rows_that_may_lack_either_the_identifier_or_the_target_need_a_header(match):
    data = imported("id,a,b,cost\n1,2,3,4.5\n2,5,1,7.5\n", task="regress").data
    with pytest.raises(DataError, match="Add a header"):
        match("7,8,9\n", data, labelled=False)
    assert match("7,8,9\n", data).x.tolist() == [[7, 8]]


def test_libsvm_features_that_the_user_left_out_do_not_count(match):
    text = "1 1:1 2:2 3:3\n-1 1:4 2:5 3:6\n"
    assert match(text, imported(text).data.with_features((0, 1))).x.tolist() == [[1, 2], [4, 5]]
    assert match(text, imported(LIBSVM).data).extra_features == ("x3",)


def test_a_narrower_libsvm_file_is_padded(match):
    assert match("1 1:5\n", imported(LIBSVM).data).x.tolist() == [[5, 0]]


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_the_extra_features_of_a_wider_libsvm_file_count(match, scale):
    data = imported(LIBSVM.replace("1250.5", "1")).data
    project = replace(Project.opening(data), settings=suited_to(data, scale=scale))
    matched = match("1 1:0.5 2:3 4:2\n-1 1:1\n", data)
    f = matched.widened_model(data, fit(data, project.settings)).decision_function(matched.x)
    scaled = project.settings.scaling.apply
    peer = SVC(gamma=project.settings.kernel.gamma, tol=1e-10).fit(np.c_[scaled(data.x), np.zeros(4)], data.targets)
    assert f == pytest.approx(peer.decision_function(np.c_[scaled(np.array([[0.5, 3], [1, 0]])), [2, 0]]), abs=1e-6)
    wider = matched.added_to(project, "test.txt")
    assert fit_machine(wider.data, wider.settings).solution.f[wider.data.test] == pytest.approx(f)


def test_a_sheet_that_does_not_match_is_passed_over_for_one_that_does(match):
    content = npz(X=np.ones((3, 5)), y=["no"] * 3, Xtest=[[7, 8], [9, 10]], ytest=["no", "yes"])
    assert match(content, imported(CSV).data).sheet == "Xtest, ytest"


def test_a_test_file_that_is_not_unicode_has_its_encoding_stated(match):
    data = imported("größe,вес,kind\n1,2,no\n3,4,yes\n", features=(0,)).data
    text = "größe,kind\n1,no\n"
    assert "Windows-1252, which gives “größe”" in match(text.encode("cp1252"), data).notes[0]
    assert not match(text, data).notes
    with pytest.raises(DataError, match=r"no column.*not Unicode"):
        match("вес,kind\n1,no\n".encode("cp1251"), data)
