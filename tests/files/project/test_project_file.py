import base64
import codecs
import json
import tracemalloc
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import DataError, SaveError
from svmstudio.core.features import stored_values
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.base import OFFSET, Kernel
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.settings import Settings
from svmstudio.files.project import project_file
from svmstudio.files.project.project_file import decode_project, encode_project, read_project, write_project
from svmstudio.project.project import Project
from svmstudio.project.scenes import Scene
from svmstudio.project.view import View
from tests.files.projects import SAVED, every_field, random_project


def settings(tree):
    return tree["project"]["settings"]


def edited(change, version=2):
    tree = json.loads((SAVED / f"format-{version}" / "every-field.svmproj").read_bytes())
    change(tree)
    return json.dumps(tree).encode()


@pytest.mark.parametrize("seed", range(40))
def test_random_projects_come_back_bit_for_bit(seed):
    project = random_project(seed)
    content = encode_project(project)
    back = decode_project(content)
    assert back == project
    assert stored_values(back.data.x).tobytes() == stored_values(project.data.x).tobytes()
    for name in ("y", "ids", "test"):
        ours = getattr(project.data, name)
        theirs = getattr(back.data, name)
        assert (theirs.dtype, theirs.tobytes()) == (ours.dtype, ours.tobytes())
    assert encode_project(back) == content


@pytest.mark.parametrize("component", [*KERNELS.values(), *FORMULATIONS.values()])
def test_every_registered_kernel_and_formulation_is_saved_with_its_own_values(component):
    values = {each.name: each.slider.high for each in component.parameters}
    if component in KERNELS.values():
        key = "kernel"
        task = "classify"
    else:
        key = "formulation"
        task = component.task
    project = Project.opening(Dataset.empty(task)).with_settings(**{key: component(**values)})
    content = encode_project(project)
    stored = json.loads(content)["project"]["settings"][key]
    assert stored["name"] == component.name
    assert values.items() <= stored["parameters"].items()
    assert decode_project(content) == project


def test_a_kernel_and_its_control_are_saved_once_it_is_registered(monkeypatch):
    @dataclass(frozen=True)
    class Shifted(Kernel):
        shift: float = 0.0
        name = "shifted"
        parameters = (replace(OFFSET, name="shift"),)

    scene = Scene("", "", Dataset.empty(), Settings(Shifted(2.5)), View(), ("shift",))
    project = Project(scenes=(scene,))
    with pytest.raises(SaveError, match="kernel “shifted”"):
        encode_project(project)
    monkeypatch.setitem(KERNELS, "shifted", Shifted)
    assert decode_project(encode_project(project)) == project


def test_equal_projects_are_written_alike():
    whole = Project(settings=Settings(formulation=CSVC(budget=2, class_weights=(1, 3))), view=View(camera=(1, 2)))
    floats = Project(
        settings=Settings(formulation=CSVC(budget=2.0, class_weights=(1.0, 3.0))), view=View(camera=(1.0, 2.0))
    )
    assert encode_project(whole) == encode_project(floats)


def test_the_example_in_the_manual_opens():
    manual = (Path(__file__).parents[3] / "docs" / "saving.md").read_text("utf-8")
    project = decode_project(manual.split("```json")[1].split("```")[0].encode())
    assert project.data == Dataset.of([[0, 0], [1, 1]], [0, 1])
    assert project.settings == Settings(RBF(0.5), CSVC(hard_margin=True))


def test_equal_datasets_are_stored_once_and_shared_when_read():
    project = every_field()
    project = replace(project, data=replace(project.data, x=project.data.x.copy()))
    content = encode_project(project)
    stored = [json.dumps(each) for each in json.loads(content)["datasets"]]
    assert len(set(stored)) == len(stored)
    back = decode_project(content)
    assert back.data is back.scenes[0].data is back.view.pinned.data


def test_small_arrays_are_readable_and_large_ones_packed():
    content = encode_project(every_field())
    assert b"[0.1, -0.0]" in content
    assert set(json.loads(content)["datasets"][1]["x"]["matrix"]) == {"shape", "packed"}


def test_a_field_that_a_file_lacks_takes_its_default():
    assert decode_project(edited(lambda tree: tree["project"]["view"].pop("snap"))).view.snap is False


def test_a_file_from_an_editor_opens():
    assert decode_project(codecs.BOM_UTF8 + encode_project(every_field()).replace(b"\n", b"\r\n")) == every_field()


def test_a_title_from_a_file_name_that_is_not_unicode_can_be_saved():
    assert decode_project(encode_project(Project(title="caf\udce9"))).title == "caf?"


def test_a_newer_format_is_named_whatever_else_has_changed():
    with pytest.raises(DataError, match=r"newer SVM Studio, in format 3.*Update"):
        decode_project(b'{"format": "svmstudio-project", "version": 3, "project": []}')


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"x,y\n1,2\n", "not an SVM Studio project"),
        (b'{"title": "svmstudio-project"}', "not an SVM Studio project"),
        (encode_project(Project())[:-40], "damaged"),
        (b'{"format": "svmstudio-project", "project": ' + b"[" * 100_000, "damaged"),
        (edited(lambda tree: tree["project"].pop("dataset")), "dataset"),
        (edited(lambda tree: tree["project"].update(dataset=-1)), "dataset that it does not hold"),
        (edited(lambda tree: tree["project"]["view"].update(layers=["glow"])), "layer “glow”"),
        (edited(lambda tree: tree["project"]["scenes"][0].update(controls=["omega"])), "control “omega”"),
        (edited(lambda tree: settings(tree)["kernel"].update(name="os.system")), "kernel “os.system”"),
        (edited(lambda tree: settings(tree)["kernel"]["parameters"].pop("degree")), "lacks its parameter “degree”"),
        (edited(lambda tree: settings(tree)["kernel"]["parameters"].update(sigma=1)), "parameter “sigma”"),
        (edited(lambda tree: settings(tree)["formulation"].update(name="ranking")), "formulation “ranking”"),
        (edited(lambda tree: settings(tree)["formulation"]["parameters"].pop("cost")), "lacks its parameter “cost”"),
        (edited(lambda tree: settings(tree)["formulation"]["parameters"].update(cost=-1)), "C must be"),
        (edited(lambda tree: settings(tree)["formulation"]["parameters"].update(cost="1")), "float"),
        (edited(lambda tree: settings(tree).update(remembered={"degree": 0})), "degree must be"),
        (edited(lambda tree: tree["datasets"][0].update(task="regress")), "another kind of label"),
        (edited(lambda tree: tree["datasets"][0]["x"]["matrix"].update(dtype="object")), "dtype"),
        (edited(lambda tree: tree["datasets"][0]["x"]["matrix"].update(shape=[2, 4])), "shape"),
        (edited(lambda tree: tree["datasets"][0]["y"].update(values=[0, 1, 2, 0])), "from 0 to 1"),
        (edited(lambda tree: tree["datasets"][0]["ids"].update(values=[1, 2, 3.5, 4])), "int"),
        (edited(lambda tree: tree["datasets"][2]["x"]["indices"].update(values=[1, 0, 3])), "sparse rows"),
        (edited(lambda tree: tree["datasets"][2]["x"]["indptr"].update(values=[0, 2, 1, 3])), "sparse rows"),
        (edited(lambda tree: tree["project"].pop("data"), version=1), "data"),
        (edited(lambda tree: tree["project"]["data"].update(dataset=2), version=1), "dataset that it does not hold"),
        (edited(lambda tree: settings(tree).update(cost=-1), version=1), "C must be"),
        (edited(lambda tree: settings(tree)["kernel"].update(name="laplacian"), version=1), "kernel.name"),
        (edited(lambda tree: tree["datasets"][0]["y"].update(values=[1, 0, 1, 0]), version=1), r"must be \+1 or −1"),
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
        packed = bytearray(base64.b64decode(tree["datasets"][1]["x"]["matrix"]["packed"]))
        packed[len(packed) // 2] ^= 1
        tree["datasets"][1]["x"]["matrix"]["packed"] = base64.b64encode(packed).decode()

    with pytest.raises(DataError, match="packed values"):
        decode_project(edited(flip))


@pytest.mark.parametrize("shape", [[2_100, 1], [50_000_000, 2]])
def test_a_decompression_bomb_is_refused_before_it_is_unpacked(shape):
    packed = base64.b64encode(zlib.compress(bytes(30_000_000), 1)).decode()
    content = edited(lambda tree: tree["datasets"][1]["x"]["matrix"].update(shape=shape, packed=packed))
    tracemalloc.start()
    with pytest.raises(DataError):
        decode_project(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3_000_000


@pytest.mark.parametrize(
    ("limit", "most"), [("MOST_VALUES", 200), ("MOST_TEXT_BYTES", 200), ("MOST_ITEMS", 200), ("MOST_BYTES", 5_000)]
)
def test_what_would_not_open_again_is_not_saved(tmp_path, monkeypatch, limit, most):
    path = tmp_path / "work.svmproj"
    small = Project(Dataset.of([[1, 2]], [1]))
    write_project(path, small)
    monkeypatch.setattr(project_file, limit, most)
    with pytest.raises(DataError, match="fewer scenes"):
        read_project(SAVED / "format-2" / "every-field.svmproj")
    with pytest.raises(SaveError, match="fewer scenes"):
        write_project(path, every_field())
    assert read_project(path) == small
