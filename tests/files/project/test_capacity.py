"""Whatever data can be read can also be saved."""

from dataclasses import replace

import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError
from svmstudio.core.source_rows import SourceColumn, SourceRows
from svmstudio.files.project import capacity, stored_texts
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.files.project.stored_sources import store_source
from svmstudio.files.project.to_schema import store_dataset
from svmstudio.files.readers import limits
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.names_file import titles_in
from svmstudio.files.readers.pasted_rows import fitting_rows, joined
from svmstudio.files.readers.reading import read_text
from svmstudio.project.project import Project
from tests.files.projects import every_field

PETS = "name,mass,label\nMüsli,4,cat\nRex,30,dog\nTom,5,cat\nFido,20,dog\n"


def read(text):
    table = read_text(text)
    return build_dataset(table, guess_choices(table)).data


def test_the_counts_are_at_least_those_of_the_saved_file(monkeypatch):
    # Only packed texts count against the limits.
    monkeypatch.setattr(stored_texts, "_MOST_READABLE_BYTES", 0)
    for data in (read(PETS), *(scene.data for scene in every_field().scenes)):
        sources = []
        values = store_dataset(data, sources).size
        stored = [store_source(source) for source in sources]
        assert capacity.value_count(data) >= values + sum(source.size for source in stored)
        assert capacity.text_bytes(data) >= sum(source.text_bytes for source in stored)


def test_the_largest_files_fit(monkeypatch):
    most_texts = limits.MOST_BYTES + limits.MOST_CELLS
    most_values = 2 * limits.MOST_NON_ZEROS + 3 * limits.MOST_SPARSE_COLUMNS + 10 * limits.MOST_ROWS
    monkeypatch.setattr(capacity, "text_bytes", lambda _: most_texts)
    monkeypatch.setattr(capacity, "value_count", lambda _: most_values)
    assert len(read(PETS)) == 4
    assert (8 * capacity.MOST_VALUES + capacity.MOST_TEXT_BYTES) * 4 / 3 < capacity.MOST_BYTES


@pytest.mark.parametrize(
    ("limit", "count"), [("MOST_VALUES", capacity.value_count), ("MOST_TEXT_BYTES", capacity.text_bytes)]
)
def test_a_file_or_further_rows_that_could_not_be_saved_are_refused(monkeypatch, limit, count):
    data = read(PETS)
    monkeypatch.setattr(capacity, limit, round(1.15 * count(data)))
    assert read(PETS) == data
    more = "Felix,3,cat\nBello,25,dog\n"
    with pytest.raises(DataError, match="too much to save"):
        read(PETS + more)
    with pytest.raises(DataError, match="too much to save"):
        joined(Project(data), fitting_rows(read_text("name,mass,label\n" + more), data, 0))


def test_names_that_could_not_be_saved_are_refused(monkeypatch):
    monkeypatch.setattr(capacity, "MOST_VALUES", 20)
    data = Dataset.of([[0, 1]], [0])
    assert titles_in("mass\nage", data)
    with pytest.raises(DataError, match="too much to save"):
        titles_in(f"{'mass' * 40}\nage", data)


def test_many_short_columns_of_text_are_not_too_many_json_items():
    columns = tuple(SourceColumn(f"note {j}", np.zeros(1), ("," * 19_000,)) for j in range(200))
    project = Project(replace(Dataset.of([[0, 1]], [0]), source=SourceRows(np.array([1]), columns)))
    assert decode_project(encode_project(project)) == project
