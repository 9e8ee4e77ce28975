"""Sparse files are read as sparse matrices, and further files line up with them."""

import numpy as np
import pytest
from scipy.sparse import save_npz

from svmstudio.core import features
from svmstudio.core.errors import DataError, SettingError
from svmstudio.core.fitting import fit
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.files.readers import limits
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.formats import libsvm
from svmstudio.files.readers.matching import match_table
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_content, read_table
from svmstudio.files.readers.table import ReadOptions
from svmstudio.files.writers.points import write_points_csv, write_points_libsvm
from svmstudio.project.project import Project
from tests.files.readers.samples import imported, mat, written
from tests.sparse_data import WIDE, arff_text, libsvm_text, octave_text, spread_out, word_counts

X, Y = word_counts(12, 600, 5)
WIDER = spread_out(X, 25_000)
FORMATS = {
    "LIBSVM": libsvm_text,
    "ARFF": arff_text,
    "Octave": octave_text,
    "MATLAB": lambda x, y: mat(X=x.tocsc(), y=y),
    "MATLAB, a point in each column": lambda x, y: mat(compressed=True, X=x.T.tocsc(), y=y),
}


def matched(text, data):
    return match_table(read_content(text.encode()), data, labelled=True, layout=data.source.layout)


@pytest.mark.parametrize("x", [X, WIDER], ids=["could be dense", "too wide"])
@pytest.mark.parametrize("name", FORMATS)
def test_each_sparse_format_gives_the_same_sparse_points(name, x):
    data = imported(FORMATS[name](x, Y), **({"label": 0} if name == "ARFF" else {})).data
    assert features.are_equal(data.x, x)
    assert np.array_equal(data.y, Y)


@pytest.mark.parametrize("kind", ["csr", "csc", "coo"])
def test_a_scipy_matrix_takes_its_labels_from_a_second_file(kind, tmp_path):
    path = tmp_path / "x.npz"
    path.write_bytes(written(lambda stream: save_npz(stream, WIDER.asformat(kind))))
    (tmp_path / "y").write_text("\n".join(map(str, Y)), "utf-8")
    with pytest.raises(DataError, match="no labels"):
        guess_choices(read_table(path))
    assert preview(read_table(path), ImportOptions())[1].task == "novelty"
    table = read_table(path, ReadOptions(labels=tmp_path / "y"))
    data = build_dataset(table, guess_choices(table)).data
    assert features.are_equal(data.x, WIDER)
    assert np.array_equal(data.y, Y)


def test_a_table_of_mostly_zeros_is_sparse_and_a_full_libsvm_file_is_not():
    rows = np.column_stack([X.toarray(), Y]).astype(int).astype(str)
    assert features.are_equal(imported("\n".join(map(",".join, rows))).data.x, X)
    assert not features.is_sparse(imported("1 1:2 2:3\n0 1:1 2:5\n").data.x)


def test_two_million_columns_are_saved_in_a_small_project_that_opens_whole():
    project = Project.opening(imported(libsvm_text(spread_out(X), Y)).data)
    assert (project.data.p, project.settings.scaling.kind) == (WIDE, "none")
    content = encode_project(project)
    assert len(content) < 500_000
    assert decode_project(content) == project


def test_the_limits_are_on_features_and_on_values_that_are_not_zero(monkeypatch):
    with pytest.raises(DataError, match="Line 2 has feature 4,000,001, and the limit is 4,000,000"):
        imported("1 1:1\n0 4000001:1\n")
    for module in (limits, libsvm):
        monkeypatch.setattr(module, "MOST_NON_ZEROS", WIDER.nnz - 1)
    for name in FORMATS:
        with pytest.raises(DataError, match="values that are not 0, which is the limit"):
            imported(FORMATS[name](WIDER, Y))


def test_bad_and_missing_values_in_a_wide_file_are_named():
    text = libsvm_text(WIDER, Y)
    with pytest.raises(DataError, match=r"Line 13, column “x24000”: “inf” is infinite"):
        imported(text + "1 24000:inf\n")
    result = imported(text + "1 7:nan\n")
    assert (len(result.data), result.skipped.tolist()) == (12, [12])
    with pytest.raises(DataError, match="are not filled"):
        imported(text + "1 7:nan\n", missing="fill")


@pytest.mark.parametrize(
    "training", [libsvm_text(WIDER, Y), "1 1:1 2:1\n0 1:-1 2:2\n1 1:2 2:1\n"], ids=["wide", "narrow"]
)
def test_a_test_file_may_be_narrower_or_far_wider(training):
    project = Project.opening(imported(training).data)
    data = project.data
    assert features.dense(matched("1 1:3\n", data).x)[0, :2].tolist() == [3, 0]
    rows = matched("1 1:3 900000:2\n0 1:1\n0 2:1 30000:1\n", data)
    assert rows.extra_features == ("x30000", "x900000")
    model = fit(data, project.settings)
    tested = rows.added_to(project, "test")
    assert tested.data.point(len(data))[[0, -2, -1]].tolist() == [3, 0, 2]
    f = rows.widened_model(data, model).decision_function(rows.x)
    assert f == pytest.approx(fit(tested.data, tested.settings).worst.solution.f[len(data) :], abs=1e-7)


def test_a_sparse_test_file_is_matched_by_its_own_names_or_else_by_order():
    data = imported(arff_text(WIDER, Y), label=0).data
    assert features.are_equal(matched(arff_text(WIDER[:3], Y[:3]), data).x, WIDER[:3])
    assert features.are_equal(matched(libsvm_text(WIDER[1:3], Y[1:3]), data).x, WIDER[1:3])
    with pytest.raises(DataError, match="cannot be matched"):
        matched(arff_text(WIDER[:, :21_000], Y), data)
    with pytest.raises(DataError, match="sparse format"):
        matched("w0,w1,topic\n1,2,0\n", data)


def test_wide_points_are_saved_as_libsvm_and_refused_as_csv(tmp_path):
    data = imported(libsvm_text(spread_out(X), Y)).data
    write_points_libsvm(tmp_path / "points", data)
    assert features.are_equal(imported((tmp_path / "points").read_bytes()).data.x, data.x)
    with pytest.raises(SettingError, match="Save them as LIBSVM data"):
        write_points_csv(tmp_path / "points.csv", data)


@pytest.mark.parametrize("kind", ["csr", "csc"])
def test_the_parts_of_a_sparse_matrix_are_read_with_the_labels_beside_them(kind):
    x = WIDER.asformat(kind)
    parts = {name: getattr(x, name) for name in ("data", "indices", "indptr", "shape")}
    data = imported(written(lambda stream: np.savez(stream, y=Y, **parts))).data
    assert features.are_equal(data.x, WIDER)
    assert np.array_equal(data.y, Y)


@pytest.mark.parametrize(("kind", "width"), [("{0,1}", 12_000), ("{0,1}", 21_000), ("numeric", 21_000)])
def test_a_wide_arff_file_may_have_its_class_first(kind, width):
    header = "".join(f"@attribute {name} {kind}\n" for name in ["class", *(f"w{j}" for j in range(width))])
    data = imported(f"@relation r\n{header}@data\n{{0 1,5 1}}\n{{{width} 1}}\n{{0 1,6 1}}\n").data
    assert (data.target_name, data.p, data.y.tolist()) == ("class", width, [1, 0, 1])


def test_a_short_arff_file_of_present_words_goes_with_a_long_one():
    header = "".join(f"@attribute {name} {{0,1}}\n" for name in ["class", *(f"w{j}" for j in range(2500))])
    rows = ["{0 1,5 1}\n", "{7 1}\n"]
    data = imported("".join([header, "@data\n", *rows * 2001])).data
    assert np.array_equal(matched("".join([header, "@data\n", *rows]), data).x, data.x[:2].toarray())
