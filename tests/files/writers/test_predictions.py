import csv
from unittest.mock import ANY

import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.settings import Settings
from svmstudio.files.predicting import predict_table
from svmstudio.files.readers.reading import read_content
from svmstudio.files.readers.table import ReadOptions
from svmstudio.files.writers.predictions import predictions_csv
from tests.files.readers.samples import imported, xlsx

HARD = Settings(Linear(), CSVC(hard_margin=True))
PETS = "id,w,h,kind\n1,0,0,cat\n2,2,0,dog\n"


def predictions(data, settings, content=b"x1\n0.5\n7\n"):
    model = fit(data, settings)
    found = predict_table(read_content(content, ReadOptions(keeps_spelling=True)), data, model)
    return list(csv.reader(predictions_csv(found, data, model).splitlines()))


def test_several_classes_come_with_their_votes():
    data = Dataset.of([[0], [2], [6]], [0, 1, 3], class_names=("=a", "b", "unused", "c"))
    assert predictions(data, Settings(Linear(), CSVC(hard_margin=True))) == [
        ["x1", "votes for =a", "votes for b", "votes for c", "undecided", "predicted y"],
        ["0.5", "2", "1", "0", "0", "'=a"],
        ["7", "0", "1", "2", "0", "c"],
    ]


def test_novelty_is_predicted_in_words():
    _, *rows = predictions(Dataset.unlabelled([[2], [3]]), Settings(Linear(), OneClass(nu=0.25)))
    assert [row[-1] for row in rows] == ["novel", "normal"]
    assert [float(row[-2]) for row in rows] == pytest.approx([-1.5, 5])


def test_every_row_and_column_of_the_file_is_kept_as_it_is_spelled():
    rows = "id;kind;h;note;w\n007;Dog;-1;=hi;3,5\n12345678901234567890;cat;0;NA;\n1.10;CAT;2;a, b;0\n"
    assert predictions(imported(PETS).data, HARD, rows.encode()) == [
        ["id", "kind", "h", "note", "w", "f(x)", "predicted kind"],
        ["007", "Dog", "-1", "'=hi", "3.5", ANY, "dog"],
        ["12345678901234567890", "cat", "0", "NA", "", "", ""],
        ["1.10", "CAT", "2", "a, b", "0", ANY, "cat"],
    ]


def test_an_identifier_keeps_its_sign_and_all_its_digits():
    identifiers = ["+4915112345678", "-05", "-12345678901234567891"]
    rows = "id,w,h\n" + "".join(f"{each},3,0\n" for each in identifiers)
    assert [row[0] for row in predictions(imported(PETS).data, HARD, rows.encode())[1:]] == identifiers


def test_a_workbook_s_numbers_are_written_plainly():
    book = xlsx(new=[["w", "h", "code"], [1.5, 0, "007"], [4, -2.25, "08"]])
    assert [row[:3] for row in predictions(imported(PETS).data, HARD, book)[1:]] == [
        ["1.5", "0", "007"],
        ["4", "-2.25", "08"],
    ]


def test_a_file_of_predictions_can_be_predicted_again():
    header, _ = predictions(imported(PETS).data, HARD, b"w,h,f(x),predicted kind\n3,0,9,cat\n")
    assert len(set(header)) == 6


@pytest.mark.parametrize("rows", ["3,0\n0,5\n", "8,3,0\n9,0,5\n", "3,0,cat\n0,5,cat\n", "8,3,0,cat\n9,0,5,cat\n"])
def test_rows_without_a_header_may_lack_the_label_or_the_unused_columns(rows):
    _, *found = predictions(imported(PETS).data, HARD, rows.encode())
    assert [float(row[-2]) for row in found] == pytest.approx([2, -1])
