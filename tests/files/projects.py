"""Projects for tests: one that uses every field, and seeded random ones."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
from scipy.sparse import csr_array

from svmstudio.core.dataset import CategoricalColumn, Dataset
from svmstudio.core.formulations.base import TradeOff
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.multiclass import Sides
from svmstudio.core.point_tags import PointTags
from svmstudio.core.scaling import SCALE_KINDS, Scaling
from svmstudio.core.settings import Settings
from svmstudio.core.source_rows import LabelThreshold, LeftOutRows, SourceColumn, SourceRows
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project.class_looks import ClassLook
from svmstudio.project.project import Project
from svmstudio.project.scenes import CanvasLabel, Draft, Question, Scene, SceneImage, SceneStep, control_ids
from svmstudio.project.sheet_questions import SheetQuestions
from svmstudio.project.smo_work import HandStep, RuleSteps, SmoDisplay, SmoWork
from svmstudio.project.view import (
    Candidate,
    DerivationPlace,
    HoldOut,
    KeptModel,
    Layer,
    PinnedModel,
    Probabilities,
    Tuning,
    View,
)
from tests.texts import REVIEWS, text_data

SAVED = Path(__file__).parent / "saved"
"""Files as a released version wrote them, in a folder for each format. They are never written again."""

AWKWARD_TEXT = [
    "=1+1", "-x", "+", "@SUM(A1)", "'=quoted", "a,b;c", 'say "hi"', "<b>bold</b> & co", "\\input{x} 50% $_#^~",
    '""" + str(1/0) + """', "Größe μ₁ 長さ 🐧", "[\n 1,\n 2\n]",
]  # fmt: skip


def every_field_of_format_1():
    """Return what saved/format-1/every-field.svmproj holds."""
    data = Dataset(
        x=np.array([[0.1, -0.0], [1 / 3, 5e-324], [2.5, 1e100], [-7.0, 3.0]]),
        y=np.array([1, 0, 1, 0]),
        ids=np.array([1, 2, 5, 9]),
        test=np.array([False, False, True, False]),
        feature_names=("bill length", "Größe"),
        target_name="species",
        class_names=("Gentoo", "Adélie"),
        image_shape=(1, 2),
        credit="Typed for this test",
    )
    steps = np.arange(2_100)
    curve = replace(Dataset.of(steps[:, None] % 7 / 7, steps % 3, ("t",), task="regress"), test=steps % 5 == 0)
    settings = Settings(
        kernel=Polynomial(gamma=0.3, degree=4, coef0=-1.5),
        formulation=CSVC(
            trade_off="budget", cost=12.5, budget=0.75, slack_exponent=1.5, class_weights=(2.0, 0.5), balanced=True
        ),
        scaling=Scaling("standard", (0.1, 0.2), (1 / 7, 3.0)),
        gamma_is_derived=True,
    )
    mapped = Settings(Linear(), CSVC(hard_margin=True), feature_map="circle")
    view = View(
        layers=frozenset({"slack", "boundary", "hulls"}),
        projection="margin",
        axes=(1, 0),
        window=(-1.0, 2.0, -3.0, 4.5),
        selection=(2, 9),
        snap=True,
        notation="data_mining",
        probe=(0.25, 0.5),
        candidates=(Candidate((1.0, -2.0), 0.5, widened=False),),
        pinned=PinnedModel(data, mapped),
        truth="circle",
        page="tune",
        hide_answer=True,
        tuning=Tuning(folds=3, seed=7, over_gamma=False, shift=(1, -2)),
        signed_matrix=True,
        lift="squares",
        camera=(10.0, 45.0),
    )
    draft = Draft(curve, Settings(RBF(1.0), EpsilonSVR(cost=2)), View())
    scenes = (
        Scene("Hard", "No *slack*.", data, mapped, View(), ("cost", "tools"), Question("How wide?", "width", "2/‖β‖")),
        Scene("Tube", "", curve, Settings(RBF(1.0), EpsilonSVR(epsilon=0.25)), View(), draft=draft),
    )
    return Project(data, settings, view, "Every field", scenes, scene=1)


def every_field_of_a_source():
    columns = (
        SourceColumn("essay", np.array([1, np.nan, 0]), ("long " * 5_000, "short"), "ignored"),
        SourceColumn("tame", np.array([0.0, 1, 1]), truth_names=("no", "yes")),
        SourceColumn("age", np.array([3, np.nan, 9]), fault="Line 3: “x” is not a number."),
    )
    left_out = LeftOutRows(
        np.array([2]),
        (SourceColumn("hue", np.zeros(1), ("green",)),),
        ("test.csv",),
        csr_array([[0, 2.0]]),
        ("mass", "x9"),
    )
    return SourceRows(
        np.arange(1, 4), columns, ("essay", "hue", "age"), left_out, LabelThreshold(6, is_median=True), has_matrix=True
    )


def every_field():
    """Return what saved/format-2/every-field.svmproj holds: the above, and scenes with what format 2 added."""
    project = every_field_of_format_1()
    data = Dataset.of(csr_array([[0, 1.5, 0], [0, 0, 0], [-2, 0, 4]]), [0, 1, 1])
    settings = Settings(RBF(0.5), remembered=(("degree", 5),))
    draft = Draft(data, settings, View(snap=True))
    sparse = Scene(
        "Sparse",
        "",
        data,
        settings,
        View(page="gram", fills_window=True, shows_validity=True),
        draft=draft,
        layout="view",
    )
    built_up = replace(
        project.scenes[1],
        layout="text",
        readouts=("width",),
        labels=(CanvasLabel("note", text="Here", place=(1.0, 2.0)),),
        steps=(SceneStep("So $x^2$.", (CanvasLabel("slack", (2,)),), draft),),
        suggestion="Drag it.",
        image=SceneImage(b"\x89PNG\r\n\x1a\n", "Nothing"),
        notes="Go slowly.",
        follows_notation=True,
    )
    table = replace(
        Dataset.of([[1, 2, 0], [1, 2, 0], [0, 5, 3]], [0, 1, 1], ("hue=red", "mass", "x9")),
        test=np.array([False, False, True]),
        test_files=PointTags.of({"test.csv": [3]}),
        missing=PointTags.of({"hue": [1], "mass": [2]}),
        fills_missing=True,
        categorical=(CategoricalColumn("hue", ("blue", "red"), (None, 0), PointTags.of({"blue": [3]})),),
        extra_features=("x9",),
        source=every_field_of_a_source(),
    )
    recipes = (Recipe("logistic"), Recipe("lda"), Recipe("svm", Settings(RBF(0.25)), "range"))
    view = View(
        hold_out=HoldOut(40, 7),
        probabilities=Probabilities(0.3),
        kept=tuple(map(KeptModel, recipes, ("", "Fisher", ""))),
        questions=SheetQuestions(("smo", "classify"), 2, ((1, 2),)),
        tab="compare",
        tuning=Tuning(typed=(("cost", "2^-5 to 2^15"), ("degree", "")), method="set", source="test.csv", score="auc"),
    )
    tested = Scene("Tested", "", table, Settings(scaling_is_automatic=True), view)
    birds = Dataset.of([[0, 1], [2, 0], [4, 4]], [0, 1, 2], class_names=("auk", "gull", "tern"))
    view = View(
        tuning=Tuning(method="loo"), machine=Sides(None, 2), class_looks=(ClassLook("gull", "dark green", "star"),)
    )
    work = SmoWork((HandStep(1, 2, 0.25), RuleSteps("random", 7), HandStep(3, 1)), 8, "gain")
    view = replace(view, smo=work, smo_display=SmoDisplay("dual", 30), layers=view.layers | {"forces"})
    several = Scene("Several", "", birds, Settings(formulation=NuClassification(0.25), multiclass="ovr"), view)
    several = replace(several, question=Question("Which?", choices=("One", "Three"), correct=1))
    cloud = Scene("Cloud", "", Dataset.unlabelled([[0, 1], [2, 0]]), Settings(formulation=OneClass(nu=0.125)), View())
    view = View(page="derivation", derivation=DerivationPlace("kkt.free", has_numbers=False))
    line = Scene(
        "Line", "", Dataset.of([[0], [2]], [0.5, 3], task="regress"), Settings(RBF(), NuRegression(2, 0.75)), view
    )
    choices = ({}, {"weighting": "counts", "drops_stop_words": True}, {"weighting": "presence", "has_pairs": True})
    view = View(page="words", message="Cold soup")
    texts = [Scene("Texts", "", text_data(REVIEWS[:2], **words), Settings(Linear()), view) for words in choices]
    return replace(project, scenes=(project.scenes[0], built_up, *texts, sparse, tested, several, cloud, line), step=1)


def random_project(seed):
    rng = np.random.default_rng(seed)

    def pick(options):
        return options[rng.integers(len(options))]

    def positive():
        return float(10 ** rng.uniform(-8, 8))

    def random_data():
        n = pick([0, 1, 7, 40, 2_100])
        p = pick([1, 2, 5])
        task = pick(["classify", "regress", "novelty"])
        class_count = pick([2, 3, 30]) if task == "classify" else 2
        x = rng.normal(size=(n, p)) * 10.0 ** rng.integers(-30, 30, size=p)
        return Dataset(
            x=csr_array(np.where(rng.random((n, p)) < 0.5, x, 0)) if rng.random() < 0.3 else x,
            y=rng.integers(class_count, size=n) if task != "regress" else rng.normal(size=n),
            ids=np.cumsum(rng.integers(1, 4, n)),
            test=rng.random(n) < 0.2,
            feature_names=tuple(pick(AWKWARD_TEXT) for _ in range(p)),
            task=task,
            class_names=tuple(pick(AWKWARD_TEXT) for _ in range(class_count)),
        )

    def random_settings(data):
        kernel = pick(list(KERNELS.values()))
        values = {each.name: rng.integers(1, 21) if each.is_whole else positive() for each in kernel.parameters}
        shared = {"trade_off": pick(get_args(TradeOff)), "cost": positive(), "slack_exponent": 1 + rng.random()}
        if data.task == "classify":
            weights = tuple(positive() for _ in data.class_names)
            formulation = pick([CSVC(**shared, class_weights=weights), NuClassification(1 - rng.random())])
        elif data.task == "regress":
            formulation = pick([EpsilonSVR(**shared, epsilon=positive()), NuRegression(positive(), 1 - rng.random())])
        else:
            formulation = OneClass(nu=1 - rng.random())
        scaling = Scaling.derived(pick(SCALE_KINDS), data.x)
        return Settings(kernel(**values), formulation, scaling, multiclass=pick(["ovo", "ovr"]))

    def state():
        data = random_data()
        settings = random_settings(data)
        view = View(
            layers=frozenset(layer for layer in get_args(Layer) if rng.random() < 0.5),
            window=pick([None, (-positive(), positive(), -positive(), positive())]),
            selection=tuple(data.ids[:3]),
            probe=pick([None, tuple(rng.normal(size=data.p))]),
            pinned=pick([None, PinnedModel(data.taking(~data.test), settings)]),
        )
        return data, settings, view

    scenes = [Scene(pick(AWKWARD_TEXT), "", *state(), (pick(control_ids()),)) for _ in range(rng.integers(3))]
    return Project(*state(), pick(AWKWARD_TEXT), tuple(scenes))
