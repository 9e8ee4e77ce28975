"""Each format gives the same points, and each limit holds before anything is allocated."""

import bz2
import datetime
import gzip
import io
import struct
import tracemalloc

import numpy as np
import openpyxl
import pytest
from scipy import sparse
from scipy.io import savemat

from svmstudio.core.errors import DataError
from svmstudio.files.readers import limits
from svmstudio.files.readers.reading import BINARY_READERS, TEXT_READERS, read_content, read_table
from svmstudio.files.readers.table import ReadOptions
from tests.files.readers.samples import (
    ARFF,
    ARFF_HEADER,
    CSV,
    LIBSVM,
    ORANGE,
    ROWS,
    XLS,
    X,
    Y,
    imported,
    mat,
    npy,
    npz,
    ods,
    unzipped,
    written,
    xlsx,
    zipped,
)  # fmt: skip

LABELS = np.array([[0], [1], [0], [1]], np.uint8)
KEEL = "@relation r\n@attribute kind{-1.0,1.0}\n@attribute a real[-1,4]\n"
KEEL += "@attribute b real [-2, 2000]\n@attribute c integer[0,9]\n"
OCTAVE_X = "# Created by Octave 8.4.0\n# name: X\n# type: matrix\n# rows: 4\n# columns: 2\n"
OCTAVE_X += " 1.5 -2\n 0.25 3\n 4 1250.5\n -0.75 6\n\n\n# name: C\n# type: scalar\n1\n\n\n"
OCTAVE_Y = "# name: y\n# type: bool matrix\n# rows: 4\n# columns: 1\n 0\n 1\n 0\n 1\n"
OCTAVE_CELL = "# name: <cell-element>\n# type: sq_string\n# elements: 1\n# length: {}\n{}\n\n\n"


def version_4(**variables):
    return written(lambda stream: savemat(stream, variables, format="4"))


SAME_POINTS = {
    "LIBSVM with spaces round its colons": LIBSVM.replace("2:", "2: ").replace("1:4", "1 : 4"),
    "MATLAB version 4": version_4(X=X, y=LABELS, note="hello"),
    "MATLAB version 4, sparse": version_4(X=sparse.csc_matrix(X), y=LABELS),
    "MATLAB's display": ">> A\n\nA =\n\n   1.0e+03 *\n\n"
    + "".join(f"{a / 1000:10.5f}{b / 1000:10.5f}{y / 1000:10.5f}\n" for (a, b), y in zip(X, Y, strict=True)),
    "MATLAB's display in blocks": "  Columns 1 through 2\n\n"
    + "".join(f"  {a}  {b}\n" for a, b in X)
    + "\n  Column 3\n\n  -1\n  1\n  -1\n  1\n",
    "Octave": OCTAVE_X + OCTAVE_Y,
    "Octave with integers": OCTAVE_X + "# name: y\n# type: int32 matrix\n# ndims: 2\n 4 1\n  0\n  1\n  0\n  1\n",
    "Octave, sparse": OCTAVE_X + "# name: y\n# type: sparse matrix\n# nnz: 2\n# rows: 4\n# columns: 1\n2 1 1\n4 1 1\n",
    "Octave with a cell of names": OCTAVE_X
    + "# name: species\n# type: cell\n# rows: 4\n# columns: 1\n"
    + "".join(OCTAVE_CELL.format(len(row[2]), row[2]) for row in ROWS[1:]),
    "LIBSVM": LIBSVM,
    "LIBSVM from 0, untidy": "# a\n-1 qid:1 1:-2 0:1.5 # b\n1\t0:.25 1:3\n-1 0:4 1:1250.5 \n1 0:-.75 1:6",
    "ARFF": ARFF,
    "ARFF, untidy": ARFF_HEADER + "1.5 -2 no\n% x\n0.25, 3, 'yes' % y\n4,1250.5,no,\n-.75\t6\tyes\n",
    "sparse ARFF": ARFF_HEADER + "{0 1.5, 1 -2}\n{0 .25,1 3,2 yes}\n{1 1250.5,0 4}\n{0 -.75, 1 6, 2 'yes'}\n",
    "KEEL": KEEL
    + "@inputs a, b\n@outputs kind\n@data\n-1.0, 1.5, -2, 0\n1, .25, 3, 0\n-1, 4, 1250.5, <null>\n1.0, -.75, 6, 0\n",
    "Orange": ORANGE,
    "Orange with no flags": "a\tb\tk\nc\tc\td\n\n" + CSV.partition("\n")[2].replace(",", "\t"),
    "xlsx": xlsx(S=ROWS),
    "xlsx, offset under a title": xlsx(S=[[], [None, "Title"], [], *([None, *row] for row in ROWS), [None, "Mean", 3]]),
    "xlsx after a cover and an empty sheet": xlsx(About=[["Version", 2], ["By", "us"]], Empty=[], Data=ROWS),
    "xlsx with numbers as text": xlsx(S=[ROWS[0], ["1,5", -2, "no"], ROWS[2], ["4", "1.250,5", "no"], ROWS[4]]),
    "xlsx with dates and booleans": xlsx(S=[[datetime.date(2024, 1, 2), *x, y > 0] for x, y in zip(X, Y, strict=True)]),
    "xls": XLS,
    "ods": ods(ROWS),
    "MATLAB with uint8 labels": mat(X=X, y=LABELS),
    "MATLAB, compressed, a point to a column": mat(True, data=np.transpose(X), labels=LABELS.T, note="hello"),
    "MATLAB with one matrix": mat(m=np.c_[X, Y]),
    "MATLAB, sparse": mat(fea=sparse.csc_matrix(X), gnd=LABELS),
    "MATLAB with a cell of names": mat(meas=X, species=np.array([[row[2]] for row in ROWS[1:]], object)),
    "MATLAB with a struct": mat(s={"X": X, "y": Y}),
    "MATLAB with a validation set": mat(Xval=np.ones((4, 2)), yval=-np.array(Y), X=X, y=Y),
    "npy": npy(np.c_[X, Y]),
    "npy, structured": npy(np.array([tuple(row) for row in ROWS[1:]], [("a", "f4"), ("b", ">f8"), ("kind", "U3")])),
    "npz": npz(y=np.array(Y) > 0, X=X),
    "npz of vectors": npz(label=Y, a=np.array(X)[:, 0], b=np.array(X)[:, 1]),
    "npz with y as a coordinate": npz(label=Y, x=np.array(X)[:, 0], y=np.array(X)[:, 1]),
    "npz of pictures": npz(arr_0=np.reshape(X, (4, 1, 2)), arr_1=Y),
}


@pytest.mark.parametrize("name", SAME_POINTS)
def test_each_format_gives_the_same_points(name):
    data = imported(SAME_POINTS[name]).data
    assert (data.x.tolist(), data.targets.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1, 5 1:3 2:5\n2, 6 1:2 2:4\n", "“1, 5” is not one label"),
        ("1 1: 2:5\n2 1:2 2:4\n", "Line 1.*index:value"),
        ("-1 0:1 1:5 2:4\n+1 0:2 1:4 2:6\n", "precomputed kernel"),
        (OCTAVE_X + "# name: y\n# type: range\n# base, limit, increment\n1 4 1\n", "“range”.*-v7"),
        (OCTAVE_X.replace("rows: 4", "rows: 99999999"), "limit"),
        (OCTAVE_X.replace("rows: 4", "rows: 5"), "damaged"),
        (" Columns 1 through 2\n 1 2\n 3 4\n Column 3\n 1\n", "line 5 on have 1 row"),
        (version_4(X=X, y=LABELS)[:-2], "damaged"),
        (version_4(X=sparse.coo_matrix(([1], ([0], [0])), (10**6, 10**6))), "limit"),
        (b"\xfd7zXZ\0\0", "xz archive.*Unpack"),
    ],
)
def test_a_refusal_names_the_true_cause(content, words):
    with pytest.raises(DataError, match=words):
        imported(content)


@pytest.mark.parametrize("level", [1, 5, 9])
def test_bzip2_is_read_at_any_level(level):
    assert imported(bz2.compress(CSV.encode(), level)).data.x.tolist() == X


def test_a_feature_0_that_counts_the_rows_is_no_kernel_matrix():
    assert imported("-1 0:1 1:5 2:4\n+1 0:2 1:3 2:6\n").data.p == 3


def test_a_sheet_is_chosen_by_name_or_number():
    book = xlsx(First=ROWS, Second=ROWS[:3])
    assert [len(imported(book, ReadOptions(sheet=sheet)).data) for sheet in (None, "second", "2")] == [4, 2, 2]
    with pytest.raises(DataError, match="“First”, “Second”"):
        imported(book, ReadOptions(sheet="Third"))


def test_a_workbook_tells_its_numbers_from_text_that_looks_like_them():
    book = xlsx(S=[["a", "y"], [8.785, 0], ["8.785", 1], ["7.398,3", 0]])
    assert imported(book).data.x.ravel().tolist() == [8.785, 8785, 7398.3]


def test_a_class_that_is_merged_beside_its_rows_labels_them_all():
    book = openpyxl.load_workbook(
        io.BytesIO(xlsx(S=[[], *([None, *row] for row in [ROWS[0], *ROWS[1::2], *ROWS[2::2]])]))
    )
    book["S"].merge_cells("D3:D4")
    book["S"].merge_cells("D5:D6")
    assert imported(written(book.save)).data.targets.tolist() == [-1, -1, 1, 1]


def test_vectors_to_train_on_are_not_mixed_with_those_to_test_on():
    for count in (3, 5):
        others = {name: np.arange(count) for name in ("Xtest", "ytest", "Xval", "yval")}
        data = imported(mat(X=[1, 2, 4], y=[0, 1, 1], **others)).data
        assert (data.x.tolist(), data.targets.tolist()) == ([[1], [2], [4]], [-1, 1, 1])


def test_libsvm_features_that_are_left_out_are_zero():
    assert imported("-1\n+1 3:2\n").data.x.tolist() == [[0, 0, 0], [0, 0, 2]]


def with_far_cell(reference):
    members = unzipped(xlsx(S=ROWS))
    name = "xl/worksheets/sheet1.xml"
    far = f'<row r="1048576"><c r="{reference}"><v>1</v></c></row></sheetData>'
    return zipped(members | {name: members[name].replace(b"</sheetData>", far.encode())})


def with_shared_text(length, count):
    members = unzipped(xlsx(S=ROWS))
    name = "xl/worksheets/sheet1.xml"
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>1</v></c></row>' for n in range(9, count))
    members[name] = members[name].replace(b"</sheetData>", f"{rows}</sheetData>".encode())
    return zipped(members | {"xl/sharedStrings.xml": f"<sst><si><t>a</t></si><si><t>{'b' * length}</t></si></sst>"})


REFUSED = {
    "LIBSVM typo": (LIBSVM.replace("2:3", "2:3x"), "Line 2: “2:3x”"),
    "LIBSVM decimal comma": (LIBSVM.replace(".", ","), "Line 1: “1:1,5”"),
    "LIBSVM pair without a colon": (LIBSVM.replace("2:3", "2 3"), "Line 2: “2”"),
    "LIBSVM repeated index": (LIBSVM.replace("2:3", "1:3"), "Line 2 gives one feature twice"),
    "LIBSVM with several labels": (LIBSVM.replace("+1", "1,2"), "Line 2: “1,2”"),
    "LIBSVM infinity": (LIBSVM.replace("2:3", "2:inf"), "Line 2.*infinite"),
    "ARFF short row": (ARFF.replace("3,yes", "yes"), "Line 8 has 2 values"),
    "ARFF unlisted value": (ARFF.replace("3,yes", "3,yse"), "Line 8.*“yse”"),
    "ARFF typo": (ARFF.replace("0.25", "x"), "Line 8.*“x”"),
    "ARFF without data": (ARFF.replace("@data", ""), "@data"),
    "ARFF relational": (ARFF.replace("REAL", "relational"), "Line 3"),
    "a date among numbers": (xlsx(S=[[], *ROWS, [datetime.date(2024, 5, 1), 2, "no"]]), "Row 7.*2024-05-01"),
    "an error cell": (xlsx(S=[*ROWS, ["#DIV/0!", 2, "no"]]), "Row 6.*#DIV/0!"),
    "a cut workbook": (xlsx(S=ROWS)[:900], "damaged"),
    "another zip file": (zipped({"a.csv": CSV}), "unpack"),
    "a pickle": (npy(np.array([{}, {}])), "pickled"),
    "too few labels": (npz(X=np.c_[X, Y][:, [0, 2]], y=Y[:3]), "differ in length"),
    "complex numbers": (mat(X=np.array(X) * 1j), "real numbers"),
    "MATLAB 7.3": (b"MATLAB 7.3".ljust(126) + b"IM", "-v7"),
    "a sparse MATLAB matrix whose offsets decrease": (
        mat(X=sparse.csc_matrix(X)).replace(struct.pack("<iii", 0, 4, 8), struct.pack("<iii", 0, 2**30, 0)),
        "damaged",
    ),
    "a MATLAB tag of no type": (mat(X=X).replace(struct.pack("<II", 9, 64), struct.pack("<II", 99, 64)), "damaged"),
}
TOO_LARGE = {
    "LIBSVM index": "1 1:1 2000000000:1\n",
    "columns": ",".join("1" * 30_000) + "\n",
    "npy shape": npy(np.ones((4, 3))).replace(b"(4, 3), }" + b" " * 12, b"(4000000, 3000000), }"),
    "MATLAB shape": mat(X=X).replace(struct.pack("<ii", 4, 2), struct.pack("<ii", 2**30, 2**30)),
    "MATLAB sparse": mat(X=sparse.csc_matrix((10**6, 1000))),
    "a long text in many cells": with_shared_text(30_000, 20_000),
    "a long text in ods repeats": ods([["a" * 30_000]], 'table:number-rows-repeated="90000"'),
    "a far cell": with_far_cell("XFD1048576"),
    "ods repeats": ods([[1]], 'table:number-rows-repeated="90000"', 'table:number-columns-repeated="1000"'),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_fault_is_named(name):
    content, words = REFUSED[name]
    with pytest.raises(DataError, match=words):
        imported(content)


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_size_past_the_limits_is_refused_before_it_is_allocated(name):
    # The libraries are imported here, so that their own memory is not measured.
    imported(mat(X=X, y=Y))
    imported(CSV)
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match="limit"):
            imported(TOO_LARGE[name])
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_what_a_file_unpacks_to_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 2_000_000)
    zeros = np.zeros((1000, 500))
    for content in (gzip.compress(zeros.tobytes()), npz(X=zeros), mat(True, X=zeros), zipped({"a": zeros.tobytes()})):
        with pytest.raises(DataError, match="limit"):
            read_content(content)


def test_rows_are_limited(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 3)
    for content in (CSV, LIBSVM, ARFF, xlsx(S=ROWS), npy(np.c_[X, Y])):
        with pytest.raises(DataError, match="over 3 rows"):
            imported(content)


def test_a_file_that_cannot_be_opened_is_named(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(DataError, match=path.name):
            read_table(path)


@pytest.mark.parametrize("name", ["LIBSVM", "ARFF", "Orange", "xlsx"])
def test_progress_rises_and_can_cancel(name):
    content = SAME_POINTS[name] if name == "xlsx" else SAME_POINTS[name].encode()
    shares = []
    read_content(content, progress=shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[-1] <= 1

    def cancel(_share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read_content(content, progress=cancel)


@pytest.mark.parametrize("reader", [*BINARY_READERS, *TEXT_READERS], ids=lambda reader: reader.__name__)
def test_every_reader_is_the_first_to_recognise_some_sample(reader):
    def first_reader(content):
        if isinstance(content, bytes):
            return next(candidate for candidate in BINARY_READERS if candidate.recognises(content))
        return next(candidate for candidate in TEXT_READERS if candidate.recognises(content.splitlines()))

    assert reader in map(first_reader, [*SAME_POINTS.values(), b"%PDF-1.7"])
