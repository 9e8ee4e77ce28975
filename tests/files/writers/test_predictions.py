import csv

import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.settings import Settings
from svmstudio.files.readers.matching import match_table
from svmstudio.files.readers.reading import read_text
from svmstudio.files.writers.predictions import write_predictions


def predictions(data, settings, path):
    rows = match_table(read_text("x1\n0.5\n7\n"), data, labelled=False)
    write_predictions(path, rows, data, fit(data, settings))
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_several_classes_come_with_their_votes(tmp_path):
    data = Dataset.of([[0], [2], [6]], [0, 1, 3], class_names=("=a", "b", "unused", "c"))
    assert predictions(data, Settings(Linear(), CSVC(hard_margin=True)), tmp_path / "out") == [
        ["line", "x1", "votes for =a", "votes for b", "votes for c", "undecided", "predicted y"],
        ["2", "0.5", "2", "1", "0", "0", "'=a"],
        ["3", "7", "0", "1", "2", "0", "c"],
    ]


def test_novelty_is_predicted_in_words(tmp_path):
    _, *rows = predictions(Dataset.unlabelled([[2], [3]]), Settings(Linear(), OneClass(nu=0.25)), tmp_path / "out")
    assert [row[-1] for row in rows] == ["novel", "normal"]
    assert [float(row[-2]) for row in rows] == pytest.approx([-1.5, 5])
