import base64
import codecs
import json
import tracemalloc
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SaveError
from svmstudio.files.project import project_file
from svmstudio.files.project.project_file import VERSION, decode_project, encode_project, read_project, write_project
from svmstudio.project.project import Project
from tests.files.project_fuzz import damaged_files, outcome
from tests.files.projects import every_field, random_project

SAVED = Path(__file__).parent / "saved"


def edited(change):
    tree = json.loads(encode_project(every_field()))
    change(tree)
    return json.dumps(tree).encode()


@pytest.mark.parametrize("seed", range(40))
def test_random_projects_come_back_bit_for_bit(seed):
    project = random_project(seed)
    content = encode_project(project)
    back = decode_project(content)
    assert back == project
    for name in ("x", "y", "ids", "test"):
        ours, theirs = getattr(project.data, name), getattr(back.data, name)
        assert (theirs.dtype, theirs.tobytes()) == (ours.dtype, ours.tobytes())
    assert encode_project(back) == content


def test_the_saved_file_of_format_1_still_opens():
    project = read_project(SAVED / "format-1/every-field.svmproj")
    assert project == every_field()
    assert np.signbit(project.data.x[0, 1])


def test_each_format_has_a_saved_file():
    assert {path.stem for path in SAVED.iterdir()} == {f"format-{n}" for n in range(1, VERSION + 1)}


def test_equal_datasets_are_stored_once_and_shared_when_read():
    project = every_field()
    project = replace(project, data=replace(project.data, x=project.data.x.copy()))
    content = encode_project(project)
    assert len(json.loads(content)["datasets"]) == 2
    back = decode_project(content)
    assert back.data is back.scenes[0].data is back.view.pinned.data


def test_small_arrays_are_readable_and_large_ones_packed():
    content = encode_project(every_field())
    assert b"[0.1, -0.0]" in content
    assert set(json.loads(content)["datasets"][1]["x"]) == {"shape", "packed"}


def test_a_field_that_a_file_lacks_takes_its_default():
    assert decode_project(edited(lambda tree: tree["project"]["view"].pop("snap"))).view.snap is False


def test_a_file_from_an_editor_opens():
    assert decode_project(codecs.BOM_UTF8 + encode_project(every_field()).replace(b"\n", b"\r\n")) == every_field()


def test_a_title_from_a_file_name_that_is_not_unicode_can_be_saved():
    assert decode_project(encode_project(Project(title="caf\udce9"))).title == "caf?"


def test_a_newer_format_is_named_whatever_else_has_changed():
    with pytest.raises(DataError, match=r"newer SVM Studio, in format 2.*Update"):
        decode_project(b'{"format": "svmstudio-project", "version": 2, "project": []}')


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"x,y\n1,2\n", "not an SVM Studio project"),
        (b'{"title": "svmstudio-project"}', "not an SVM Studio project"),
        (encode_project(Project())[:-40], "damaged"),
        (b'{"format": "svmstudio-project", "project": ' + b"[" * 100_000, "damaged"),
        (edited(lambda tree: tree["project"].pop("data")), "dataset"),
        (edited(lambda tree: tree["project"]["settings"].update(cost=-1)), "C must be"),
        (edited(lambda tree: tree["project"]["settings"]["kernel"].update(name="os.system")), "kernel.name"),
        (edited(lambda tree: tree["datasets"][0]["x"].update(dtype="object")), "dtype"),
        (edited(lambda tree: tree["datasets"][0]["x"].update(shape=[2, 4])), "shape"),
        (edited(lambda tree: tree["datasets"][0]["ids"].update(values=[1, 2, 3.5, 4])), "int"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, content, words):
    path = tmp_path / "bad.svmproj"
    path.write_bytes(content)
    with pytest.raises(DataError, match=rf"bad\.svmproj.*{words}"):
        read_project(path)


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "gone.svmproj", tmp_path):
        with pytest.raises(DataError, match="could not be opened"):
            read_project(path)


def test_one_changed_bit_in_packed_values_is_noticed():
    def flip(tree):
        packed = bytearray(base64.b64decode(tree["datasets"][1]["x"]["packed"]))
        packed[len(packed) // 2] ^= 1
        tree["datasets"][1]["x"]["packed"] = base64.b64encode(packed).decode()

    with pytest.raises(DataError, match="packed values"):
        decode_project(edited(flip))


@pytest.mark.parametrize("shape", [[2_100, 1], [50_000_000, 2]])
def test_packed_values_that_swell_are_refused_before_they_do(shape):
    packed = base64.b64encode(zlib.compress(bytes(30_000_000), 1)).decode()
    content = edited(lambda tree: tree["datasets"][1]["x"].update(shape=shape, packed=packed))
    tracemalloc.start()
    with pytest.raises(DataError):
        decode_project(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000


@pytest.mark.parametrize("limit", ["MOST_VALUES", "MOST_ITEMS"])
def test_what_would_not_open_again_is_not_saved(tmp_path, monkeypatch, limit):
    path = tmp_path / "work.svmproj"
    small = Project(Dataset.of([[1, 2]], [1]))
    write_project(path, small)
    content = encode_project(every_field())
    monkeypatch.setattr(project_file, limit, 200)
    with pytest.raises(DataError, match="fewer scenes"):
        decode_project(content)
    with pytest.raises(SaveError, match="fewer scenes"):
        write_project(path, every_field())
    assert read_project(path) == small


@pytest.mark.timeout(100)
def test_damaged_files_open_or_are_refused():
    counts = Counter(map(outcome, damaged_files(600)))
    assert counts["opened"] > 20
    assert counts["refused"] > 300
