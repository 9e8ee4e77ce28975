"""Files that were saved in the past must open whole. Those of format 1 were written by version 1.0.0."""

import json
from dataclasses import fields, is_dataclass, replace
from typing import Literal, get_args, get_origin

import msgspec
import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.analysis.questions import QUANTITIES
from svmstudio.core.dataset import Dataset
from svmstudio.core.feature_titles import FeatureTitles
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.logistic import Logistic
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.parameters import Parametrised
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.files.project.project_file import VERSION, decode_project, encode_project, read_project
from svmstudio.files.project.v1 import FileV1
from svmstudio.files.project.v2 import FileV2, PagesV2
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.scenes import Draft, Question, Scene, control_ids
from svmstudio.project.smo_work import SmoWork
from svmstudio.project.view import Layer, PinnedModel, Tuning, View
from svmstudio.ui.pages.registry import PAGES
from tests.files.projects import SAVED, every_field, every_field_of_format_1

# The ids that projects hold. More may be added, but none may be renamed or removed.
LAYER_IDS = [
    "field", "boundary", "margins", "band", "support", "ring_size", "slack", "arrow", "width",
    "numbers", "hulls", "grid", "legend", "truth", "share", "logistic", "lda",
]  # fmt: skip
CONTROL_IDS = [
    "tools", "kernel", "cost", "hard_margin", "gamma", "degree", "coef0", "slack_exponent", "epsilon", "scaling",
]  # fmt: skip
PAGE_IDS = [
    "formulation", "own_line", "lift", "gram", "losses", "pictures", "testing", "tuning", "path", "gallery",
    "worked", "answer",
]  # fmt: skip
SAMPLE_IDS = [
    "separable", "overlapping", "outlier", "imbalanced", "xor", "circle", "moons", "spirals", "known_boundary",
    "line", "wave",
]  # fmt: skip
ASKED_QUANTITIES = [
    "width", "half_width", "norm", "intercept", "weight_1", "weight_2", "objective", "support", "free", "errors",
    "test_errors", "total_slack", "mu 1", "slack 1", "f 1", "margin 1", "distance 1", "kernel 1 2", "probe",
    "line_distance 1", "line_clearance",
]  # fmt: skip

FOUR_POINTS = Dataset.of([[0, 0], [1, 0.5], [3, 3], [4, 2.5]], [0, 0, 1, 1])


def every_model():
    """The file also holds values that had no effect, such as the linear kernel's γ and a classifier's ε."""
    models = [
        Settings(Linear(), CSVC(cost=2.0), remembered=(("degree", 5),)),
        Settings(Polynomial(0.25, 2, 1.0), CSVC(trade_off="cost_without_half", cost=3.0, class_weights=(1.0, 5.0))),
        Settings(
            RBF(0.75),
            CSVC(trade_off="penalty", cost=0.125),
            Scaling("range", (2.0, 1.5), (2.0, 1.5)),
            gamma_is_derived=True,
            remembered=(("degree", 4),),
        ),
        Settings(Sigmoid(0.1, -0.5), CSVC(trade_off="budget", budget=2.5, cost=7.0, balanced=True)),
        Settings(Logistic(0.2, 0.25), CSVC(slack_exponent=2.0), remembered=(("degree", 6),)),
        Settings(Linear(), CSVC(hard_margin=True, cost=4.0), feature_map="squares"),
        Settings(Linear(), CSVC(hard_margin=True, trade_off="budget", budget=0.0), feature_map="quadratic"),
    ]
    scenes = tuple(Scene(f"Model {number}", "", FOUR_POINTS, model, View()) for number, model in enumerate(models, 1))
    return Project(FOUR_POINTS, models[0], View(), "Every model", scenes)


def every_id():
    settings = Settings(RBF(1.0), CSVC())
    scenes = []
    for index, quantity in enumerate(ASKED_QUANTITIES):
        view = View(page=dict(enumerate(PAGE_IDS)).get(index), truth=dict(enumerate(SAMPLE_IDS)).get(index))
        controls = tuple(CONTROL_IDS) if index == 0 else ()
        question = Question("How much?", quantity)
        scenes.append(Scene(f"Scene {index + 1}", "", FOUR_POINTS, settings, view, controls, question))
    return Project(FOUR_POINTS, settings, View(frozenset(LAYER_IDS), lift="exact"), "Every id", tuple(scenes))


def regression():
    """The first dataset's targets are all ±1, and must not be taken for classes."""
    curve = Dataset.of([[0], [1], [2], [3]], [-1, 1, 1, -1], ("dose",), task="regress", target_name="response")
    moved = curve.labelling([3], [2.5])
    tube = Settings(
        RBF(0.5),
        EpsilonSVR(trade_off="penalty", cost=4.0, epsilon=0.25, slack_exponent=2.0),
        Scaling("standard", (1.5,), (1.25,)),
    )
    hard = Settings(Linear(), EpsilonSVR(hard_margin=True, epsilon=2.0))
    budget = Settings(Polynomial(1.0, 2, 1.0), EpsilonSVR(trade_off="budget", budget=0.5, epsilon=0.0))
    draft_view = View(
        pinned=PinnedModel(curve, tube), selection=(4,), signed_matrix=True, lift="exact", tuning=Tuning(seed=9)
    )
    first = Scene(
        title="First",
        caption="A *tube*.",
        data=curve,
        settings=hard,
        view=View(pinned=PinnedModel(moved, budget), camera=(0.0, 90.0)),
        controls=("epsilon",),
        question=Question("What is f?", "f 2", "Read it off."),
        draft=Draft(moved, budget, draft_view),
    )
    view = View(pinned=PinnedModel(curve, hard), probe=(1.5,), tuning=Tuning(2, 1, False, (-1, 0)))
    return Project(moved, tube, view, "Regression", (first, Scene("Second", "", moved, tube, View())), scene=1)


def packed():
    steps = np.arange(2_100)
    data = Dataset(
        x=np.column_stack([steps % 7 / 7, -(steps % 11) / 3]),
        y=np.where(steps % 3 == 0, 1, 0),
        ids=2 * steps + 1,
        test=steps % 5 == 0,
        feature_names=("a", "b"),
        class_names=("no", "yes"),
    )
    return Project(data, Settings(RBF(1.0), CSVC()), title="Packed")


def wide():
    titles = FeatureTitles(tuple(f"x{j}" for j in range(1, 200)), tuple(f"{'long ' * 25}{j}" for j in range(1, 200)))
    data = Dataset.of(csr_array(([1.0, 2.0], ([0, 1], [0, 20_000]))), [0, 1], titles=titles)
    return Project(data, Settings(Linear(), scaling=Scaling.derived("range", data.x)))


EXPECTED = {
    "format-1/every-field": every_field_of_format_1,
    "format-1/every-id": every_id,
    "format-1/every-model": every_model,
    "format-1/packed": packed,
    "format-1/regression": regression,
    "format-2/every-field": every_field,
    "format-2/wide": wide,
}


RELEASED_LESSONS = {"format-1/lesson-06-cost": [100, 1, 1, 1, 0.5], "format-1/lesson-12-regression": [1, 1, 3, 1]}


def as_format_1_showed(scene):
    """Format 1 had plain captions, the Solution panel beside the canvas, and every control unless some were chosen."""
    usual = ("tools", "kernel", "cost", "hard_margin", "gamma", "degree", "coef0", "epsilon")
    usual += ("slack_exponent",) * (scene.settings.cost_form.slack_exponent != 1)
    usual += ("scaling",) * (scene.settings.scaling.kind != "none")
    figures = () if scene.view.page else ("support", "weights", "intercept", "width", "errors")
    caption = scene.caption.replace("*", r"\*")
    controls = (*(scene.controls or usual), "view_controls")
    return replace(scene, caption=caption, controls=controls, layout="both", readouts=("verdict", *figures))


@pytest.mark.parametrize(("name", "costs"), RELEASED_LESSONS.items())
def test_a_released_lesson_opens_with_its_own_words_and_models(name, costs):
    path = SAVED / f"{name}.svmproj"
    written = json.loads(path.read_bytes())["project"]["scenes"]
    scenes = read_project(path).scenes
    assert [(each.title, each.caption) for each in scenes] == [(each["title"], each["caption"]) for each in written]
    assert [each.settings.formulation.cost for each in scenes] == costs


@pytest.mark.parametrize("name", EXPECTED)
def test_a_saved_file_opens_whole_and_can_be_saved_again(name):
    project = read_project(SAVED / f"{name}.svmproj")
    expected = EXPECTED[name]()
    if name.startswith("format-1"):
        expected = replace(expected, scenes=tuple(map(as_format_1_showed, expected.scenes)))
    assert project == expected
    assert decode_project(encode_project(project)) == project


def test_each_saved_file_is_tested_and_each_format_has_one():
    # test_format_2.py checks the last two.
    tested = {*EXPECTED, *RELEASED_LESSONS, "format-2/every-model", "format-2/live-numbers"}
    assert {f"{path.parent.name}/{path.stem}" for path in SAVED.glob("*/*")} == tested
    assert {folder.name for folder in SAVED.iterdir()} == {f"format-{n}" for n in range(1, VERSION + 1)}


def test_the_sign_of_zero_is_kept():
    assert np.signbit(read_project(SAVED / "format-1/every-field.svmproj").data.x[0, 1])


def required_by(annotation, place=""):
    """Yield what saved files must show of this type: each field at another value than its default, and each choice."""
    if get_origin(annotation) is Literal:
        yield from (f"{place} = {choice}" for choice in get_args(annotation))
    elif isinstance(annotation, type) and issubclass(annotation, msgspec.Struct):
        for field in msgspec.structs.fields(annotation):
            name = f"{annotation.__name__}.{field.name}"
            yield name
            yield from required_by(field.type, name)
    else:
        for argument in get_args(annotation):
            yield from required_by(argument, place)


def shown_by(value, place=""):
    """Yield what this decoded value shows, in the terms of `required_by`."""
    if isinstance(value, str):
        yield f"{place} = {value}"
    elif isinstance(value, tuple):
        for item in value:
            yield from shown_by(item, place)
    elif isinstance(value, msgspec.Struct):
        for field in msgspec.structs.fields(value):
            name = f"{type(value).__name__}.{field.name}"
            item = getattr(value, field.name)
            default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
            if item != default:
                yield name
            yield from shown_by(item, name)


@pytest.mark.parametrize(("folder", "schema"), [("format-1", FileV1), ("format-2", FileV2)])
def test_the_saved_files_cover_every_field_and_choice_of_the_schema(folder, schema):
    files = [msgspec.json.decode(path.read_bytes(), type=schema) for path in (SAVED / folder).iterdir()]
    required = set(required_by(schema))
    assert len(required) > 70
    assert required - {each for file in files for each in shown_by(file)} == set()


def changed_fields(value):
    """Yield the class and name of each field, at any depth, that is not at its default."""
    if isinstance(value, tuple):
        for item in value:
            yield from changed_fields(item)
    elif is_dataclass(value):
        for field in fields(value):
            item = getattr(value, field.name)
            if isinstance(item, np.ndarray) or field.name == "x" or item != field.default:
                yield type(value), field.name
            yield from changed_fields(item)


def test_a_field_that_is_added_to_any_part_of_a_project_must_be_saved_too():
    reopened = tuple(decode_project(encode_project(project)) for project in (every_field(), wide()))
    changed = set(changed_fields(reopened))
    # Kernels and formulations are saved with whatever fields they have.
    owners = {owner for owner, _ in changed if not issubclass(owner, Parametrised)}
    unsaved = {(owner, field.name) for owner in owners for field in fields(owner)} - changed
    # Sample weights belong to the Python estimators, and a trial step lasts only as long as its drag.
    assert unsaved == {(Dataset, "weights"), (SmoWork, "is_trial")}


def test_saved_ids_are_all_still_known():
    assert set(LAYER_IDS) <= set(get_args(Layer))
    assert set(CONTROL_IDS) <= set(control_ids())
    assert set(PAGE_IDS) <= PAGES.keys()
    assert set(SAMPLE_IDS) <= SAMPLES.keys()
    assert {quantity.split()[0] for quantity in ASKED_QUANTITIES} <= QUANTITIES.keys()
    assert set(PagesV2.__struct_fields__) <= PAGES.keys()


def smallest_format_1(settings, **dataset):
    arrays = {"x": [[0], [1]], "y": [-1, 1], "ids": [1, 2], "test": [False, False]}
    stored = {name: {"shape": np.shape(values), "values": values} for name, values in arrays.items()}
    file = {
        "format": "svmstudio-project",
        "version": 1,
        "project": {"data": {"dataset": 0}, "settings": settings},
        "datasets": [stored | {"feature_names": ["x1"]} | dataset],
    }
    return decode_project(json.dumps(file).encode())


def test_fields_that_a_format_1_file_omits_take_the_defaults_of_format_1():
    shared = {"trade_off": "cost", "cost": 1.0, "hard_margin": False, "budget": 1.0, "slack_exponent": 1.0}
    data = Dataset.of([[0], [1]], [0, 1], target_name="y", class_names=("−1", "+1"), image_shape=None, credit="")
    settings = Settings(
        RBF(1.0), CSVC(**shared, class_weights=(1.0, 1.0), balanced=False), Scaling("none"), "none", False
    )
    view = View(
        layers=frozenset({"field", "boundary", "margins", "band", "support", "legend"}),
        projection="features",
        axes=(0, 1),
        snap=False,
        notation="statistics",
        hide_answer=False,
        tuning=Tuning(5, 0, True, (0, 0)),
        lift="decision",
        signed_matrix=False,
        camera=(-35.0, 20.0),
    )
    assert smallest_format_1({}) == Project(data, settings, view, title="")
    # The polynomial's own default offset is 1.
    assert smallest_format_1({"kernel": {"name": "poly"}}).settings == replace(settings, kernel=Polynomial(1.0, 3, 0.0))
    assert smallest_format_1({}, task="regress").settings.formulation == EpsilonSVR(**shared, epsilon=0.1)
