import pytest

from svmstudio.core.errors import DataError
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.matching import read_matching
from svmstudio.files.readers.reading import read_table
from svmstudio.files.readers.table import ReadOptions

POINTS = "id,mass,bill\n11,1.5,2\n12,2.5,1\n13,3.5,7\n14,0.5,3\n"


@pytest.fixture
def read(tmp_path):
    def read(points, labels):
        (tmp_path / "x.csv").write_text(points, "utf-8")
        (tmp_path / "y.csv").write_text(labels, "utf-8")
        table = read_table(tmp_path / "x.csv", ReadOptions(labels=tmp_path / "y.csv"))
        return build_dataset(table, guess_choices(table)).data

    return read


@pytest.mark.parametrize(
    "labels",
    [
        "0\n1\n1\n0\n",
        "0 1 1 0\n",
        "kind\n0\n1\n1\n0\n",
        "auk\ngull\ngull\nauk\n",
        "bird\nauk\ngull\ngull\nauk\n",
        '"","x"\n"1",3\n"2",4\n"3",4\n"4",3\n',
        ",0\n0,3\n1,4\n2,4\n3,3\n",
        "id,bird\n13,gull\n11,auk\n14,auk\n12,gull\n",
    ],
)
def test_each_row_gets_its_label(read, labels):
    data = read(POINTS, labels)
    assert (data.feature_names, data.y.tolist()) == (("mass", "bill"), [0, 1, 1, 0])


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ("0\n1\n1\n", "y.csv: It has 3 labels, but the data has 4 rows"),
        ("0\n0\n1\n1\n0\n", "5 labels"),
        ("bird\nauk\ngull\ngull\n", "3 labels"),
        ("1,0\n0,1\n0,1\n1,0\n", "which of its columns"),
        ("id,bird\n1,gull\n2,auk\n3,auk\n4,gull\n", "“id” names other rows"),
    ],
)
def test_labels_that_do_not_fit_are_refused(read, labels, words):
    with pytest.raises(DataError, match=words):
        read(POINTS, labels)


def test_files_with_no_header_match_by_order(read, tmp_path):
    data = read("1.5,2\n2.5,1\n3.5,7\n", "1\n2\n2\n")
    rows = read_matching(tmp_path / "x.csv", data, labelled=True, reading=ReadOptions(labels=tmp_path / "y.csv"))
    assert (data.feature_names, rows.y.tolist()) == (("x1", "x2"), [0, 1, 1])
