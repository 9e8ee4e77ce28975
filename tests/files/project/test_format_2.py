"""What a file of format 2 means must never change: its defaults, its ids, and the models and numbers that it gives."""

import json
import re
from itertools import product
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
import pytest

from svmstudio.analysis.derivation.arguments import argument_for
from svmstudio.analysis.live_numbers import NUMBERS, LiveNumbers
from svmstudio.analysis.questions import QUANTITIES
from svmstudio.analysis.scenes import as_project
from svmstudio.core.fitting import fit
from svmstudio.core.smo.rules import RULES
from svmstudio.core.source_rows import ColumnRole
from svmstudio.core.tuning.scores import SCORE_KEYS
from svmstudio.files.project.project_file import encode_project, read_project
from svmstudio.files.project.v2 import FileV2
from svmstudio.project.class_looks import COLOURS, SHAPES
from svmstudio.project.samples import SAMPLES
from svmstudio.project.scenes import LABEL_POINTS, Readout, SceneLayout, control_ids
from svmstudio.project.sheet_questions import QUESTION_NAMES
from svmstudio.project.smo_work import SmoTab
from svmstudio.project.view import Layer
from svmstudio.ui.pages.registry import PAGES
from tests.analysis.test_captions import solved
from tests.files.projects import SAVED

FOLDER = SAVED / "format-2"
NUMBER = re.compile(r"\d+(?:\.\d+)?")
MODELS = read_project(FOLDER / "every-model.svmproj").scenes
RELEASED = json.loads((Path(__file__).parent / "format_2.json").read_bytes())
"""The defaults and the ids of format 2 as it was released. More may be added, but none of these may change."""


def present_defaults():
    structs = msgspec.json.schema(FileV2)["$defs"]
    return {
        f"{struct}.{name}": field["default"]
        for struct, schema in structs.items()
        for name, field in schema["properties"].items()
        if "default" in field and not isinstance(field["default"], msgspec.Struct | dict)
    }


def present_ids():
    problems = [solved(as_project(scene)).binary.problem for scene in MODELS if not scene.data.is_multiclass]
    arguments = [argument_for(*each, "statistics") for each in product(problems, ("primal", "margin", "loss"))]
    return {
        "colours": COLOURS,
        "column roles": get_args(ColumnRole),
        "controls": control_ids(),
        "labels": LABEL_POINTS,
        "layers": get_args(Layer),
        "layouts": get_args(SceneLayout),
        "lines of the derivation": {line.id for argument in arguments for line in argument.lines},
        "live numbers": NUMBERS,
        "pages": PAGES,
        "quantities": QUANTITIES,
        "questions of a sheet": QUESTION_NAMES,
        "readouts": get_args(Readout),
        "rules of SMO": RULES,
        "samples": SAMPLES,
        "scores": SCORE_KEYS,
        "shapes": SHAPES,
        "tabs of SMO": get_args(SmoTab),
    }


def test_no_default_has_changed():
    present = json.loads(msgspec.json.encode(present_defaults()))
    assert {name: present[name] for name in RELEASED["defaults"]} == RELEASED["defaults"]


def test_no_id_is_gone():
    present = present_ids()
    assert [(kind, name) for kind, ids in RELEASED["ids"].items() for name in ids if name not in present[kind]] == []


@pytest.mark.parametrize("scene", MODELS, ids=lambda scene: scene.title)
def test_a_saved_model_gives_the_f_that_it_gave_when_it_was_saved(scene):
    f = fit(scene.data, scene.settings).decision_function(scene.data.x)
    np.testing.assert_allclose(f, json.loads(scene.notes), atol=1e-6)


def test_saved_live_numbers_are_those_that_were_shown():
    project = read_project(FOLDER / "live-numbers.svmproj")
    scene = project.scenes[0]
    shown = LiveNumbers(solved(project)).filled(scene.caption)
    assert NUMBER.sub("", shown) == NUMBER.sub("", scene.notes)
    # Rounding may move the last of the four digits that are shown.
    now, then = (np.array(NUMBER.findall(text), float) for text in (shown, scene.notes))
    np.testing.assert_allclose(now, then, rtol=1e-3)


def leaves(node, place=()):
    """Yield each value of the JSON with its place. Packed bytes are left out, since they depend on zlib's version."""
    if isinstance(node, dict | list):
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(item, (*place, key))
    elif place[-1] != "packed":
        yield place, node


@pytest.mark.parametrize("path", sorted(FOLDER.iterdir()), ids=lambda path: path.stem)
def test_saving_a_file_again_keeps_each_of_its_values(path):
    saved_again = json.loads(encode_project(read_project(path)))
    assert set(leaves(json.loads(path.read_bytes()))) - set(leaves(saved_again)) == set()
