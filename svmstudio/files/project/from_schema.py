"""Converts the schema of the newest format to a `Project`, whose classes check the values."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields
from typing import TypeVar, get_args

import msgspec
import numpy as np

from svmstudio.core.dataset import CategoricalColumn, Dataset
from svmstudio.core.errors import DataError, FormulaError, SettingError
from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.kernels.typed import TypedKernel, typed_kernel
from svmstudio.core.multiclass import Sides
from svmstudio.core.parameters import Parametrised
from svmstudio.core.point_tags import NO_TAGS, PointTags
from svmstudio.core.scaling import SCALE_KINDS, Scaling
from svmstudio.core.settings import Settings
from svmstudio.core.smo.rules import RULES
from svmstudio.core.source_rows import NO_SOURCE, SourceRows
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.files.project import v2, v2_data
from svmstudio.files.project.packed_arrays import unpack
from svmstudio.files.project.stored_features import load_features, load_names, load_numbers, load_titles
from svmstudio.files.project.stored_words import with_stored_bag
from svmstudio.project.class_looks import COLOURS, SHAPES, ClassLook
from svmstudio.project.project import Project
from svmstudio.project.scenes import (
    LABEL_POINTS,
    CanvasLabel,
    Draft,
    Question,
    Readout,
    Scene,
    SceneImage,
    SceneLayout,
    SceneStep,
    control_ids,
)
from svmstudio.project.sheet_questions import QUESTION_NAMES, SheetQuestions
from svmstudio.project.smo_work import HandStep, RuleSteps, SmoDisplay, SmoTab, SmoWork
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

Name = TypeVar("Name", bound=str)
Component = TypeVar("Component", bound=Parametrised)

# A name from a file is cut to this length in a message.
_MOST_QUOTED = 40


def load_project(stored: v2.ProjectV2, datasets: Sequence[Dataset]) -> Project:
    return Project(
        data=v2.dataset_at(datasets, stored.dataset),
        settings=_settings(stored.settings),
        view=_view(stored.view, datasets),
        title=stored.title,
        scenes=tuple(_scene(scene, datasets) for scene in stored.scenes),
        scene=stored.scene,
        step=stored.step,
    )


def load_dataset(stored: v2_data.DatasetV2, sources: Sequence[SourceRows]) -> Dataset:
    data = Dataset(
        x=load_features(stored.x),
        y=unpack(stored.y, np.int64) if stored.task != "regress" else unpack(stored.y, np.float64),
        ids=unpack(stored.ids, np.int64),
        test=unpack(stored.test, np.bool_),
        feature_names=load_names(stored.feature_names),
        task=stored.task,
        target_name=stored.target_name,
        class_names=stored.class_names,
        image_shape=stored.image_shape,
        credit=stored.credit,
        test_files=_tags(stored.test_files),
        missing=_tags(stored.missing),
        fills_missing=stored.fills_missing,
        categorical=tuple(
            CategoricalColumn(column.name, column.categories, column.features, _tags(column.unseen))
            for column in stored.categorical
        ),
        extra_features=load_names(stored.extra_features),
        titles=load_titles(stored.titles),
        source=NO_SOURCE if stored.source is None else v2.dataset_at(sources, stored.source),
    )
    data.check_origins()
    return with_stored_bag(data, stored.bag) if stored.bag else data


def _tags(stored: v2_data.PointTagsV2 | None) -> PointTags:
    if stored is None:
        return NO_TAGS
    ids = unpack(stored.ids, np.int64)
    if len(stored.names) != len(stored.counts) or ids.shape != (sum(stored.counts),):
        raise msgspec.ValidationError("The tagged points do not have the stated counts")
    return PointTags.of(dict(PointTags(stored.names, stored.counts, ids).items()))


def _settings(stored: v2.SettingsV2) -> Settings:
    scaling = stored.scaling
    return Settings(
        kernel=_kernel(stored.kernel),
        formulation=_component(stored.formulation, FORMULATIONS, "formulation"),
        scaling=Scaling(
            _known(scaling.kind, SCALE_KINDS, "scaling"), load_numbers(scaling.centre), load_numbers(scaling.spread)
        ),
        feature_map=stored.feature_map,
        gamma_is_derived=stored.gamma_is_derived,
        multiclass=stored.multiclass,
        remembered=_remembered(stored.remembered),
        scaling_is_automatic=stored.scaling_is_automatic,
    )


def _kernel(stored: v2.ComponentV2) -> Kernel:
    """Return the kernel. A typed one has its formula among its parameters, and that is parsed like any other."""
    if stored.name != TypedKernel.name:
        return _component(stored, KERNELS, "kernel")
    parameters = dict(stored.parameters)
    try:
        kind = typed_kernel(msgspec.convert(parameters.pop("formula", ""), str))
    except FormulaError as slip:
        raise SettingError(f"The kernel's formula is refused. {slip}") from None
    return _component(v2.ComponentV2(stored.name, parameters), {stored.name: kind}, "kernel")


def _component(stored: v2.ComponentV2, registry: Mapping[str, type[Component]], kind: str) -> Component:
    """Return the kernel or the formulation. The file must give all of its parameters, and no others."""
    component = registry[_known(stored.name, registry, kind)]
    expected = [field.name for field in fields(component)]
    for name in stored.parameters:
        _known(name, expected, f"{stored.name} {kind}'s parameter")
    for name in expected:
        if name not in stored.parameters:
            raise msgspec.ValidationError(f"The {stored.name} {kind} lacks its parameter “{name}”")
    return msgspec.convert(stored.parameters, component)


def _remembered(stored: Mapping[str, float]) -> tuple[tuple[str, float], ...]:
    parameters = {each.name: each for kernel in KERNELS.values() for each in kernel.parameters if each.is_remembered}
    return tuple(
        (name, parameters[_known(name, parameters, "remembered parameter")].checked(value))
        for name, value in sorted(stored.items())
    )


def _view(stored: v2.ViewV2, datasets: Sequence[Dataset]) -> View:
    pinned = stored.pinned
    return View(
        layers=frozenset(_known(layer, get_args(Layer), "layer") for layer in stored.layers),
        projection=stored.projection,
        axes=stored.axes,
        window=stored.window,
        selection=stored.selection,
        snap=stored.snap,
        notation=stored.notation,
        probe=stored.probe,
        candidates=tuple(Candidate(line.weights, line.intercept, line.widened) for line in stored.candidates),
        pinned=PinnedModel(v2.dataset_at(datasets, pinned.dataset), _settings(pinned.settings)) if pinned else None,
        kept=tuple(
            KeptModel(
                Recipe(each.method, _settings(each.settings), _known(each.scale, SCALE_KINDS, "scaling")), each.name
            )
            for each in stored.kept
        ),
        truth=stored.truth,
        probabilities=Probabilities(stored.probabilities.threshold) if stored.probabilities else None,
        page=stored.page,
        tab=stored.tab,
        fills_window=stored.fills_window,
        hide_answer=stored.hide_answer,
        machine=Sides(*stored.machine) if stored.machine else None,
        class_looks=tuple(
            ClassLook(look.name, _known(look.colour, COLOURS, "colour"), _known(look.shape, SHAPES, "shape"))
            for look in stored.class_looks
        ),
        tuning=Tuning(**msgspec.structs.asdict(stored.pages.tuning)),
        smo=_smo_work(stored.pages.smo),
        smo_display=SmoDisplay(_known(stored.pages.smo.tab, get_args(SmoTab), "tab"), stored.pages.smo.speed),
        lift=stored.pages.lift.height,
        message=stored.pages.words.message,
        questions=SheetQuestions(
            tuple(_known(name, QUESTION_NAMES, "question") for name in stored.pages.worked.asked),
            stored.pages.worked.smo_steps,
            stored.pages.worked.smo_pairs,
        ),
        signed_matrix=stored.pages.gram.signed,
        shows_validity=stored.pages.gram.validity,
        derivation=DerivationPlace(stored.pages.derivation.line, stored.pages.derivation.numbers),
        camera=stored.pages.lift.camera,
        hold_out=HoldOut(stored.pages.testing.percent, stored.pages.testing.seed),
    )


def _smo_work(stored: v2.SmoPageV2) -> SmoWork:
    moves = tuple(
        HandStep(move.i, move.j, move.mu_j)
        if isinstance(move, v2.HandStepV2)
        else RuleSteps(_known(move.rule, RULES, "rule for pairs"), move.length)
        for move in stored.moves
    )
    return SmoWork(moves, stored.position, _known(stored.rule, RULES, "rule for pairs"))


def _scene(stored: v2.SceneV2, datasets: Sequence[Dataset]) -> Scene:
    question = stored.question
    return Scene(
        title=stored.title,
        caption=stored.caption,
        data=v2.dataset_at(datasets, stored.dataset),
        settings=_settings(stored.settings),
        view=_view(stored.view, datasets),
        controls=tuple(_known(control, control_ids(), "control") for control in dict.fromkeys(stored.controls)),
        question=_question(question) if question else None,
        draft=_draft(stored.draft, datasets) if stored.draft else None,
        layout=_known(stored.layout, get_args(SceneLayout), "layout"),
        readouts=tuple(_known(readout, get_args(Readout), "readout") for readout in dict.fromkeys(stored.readouts)),
        labels=tuple(map(_label, stored.labels)),
        steps=tuple(_step(step, datasets) for step in stored.steps),
        suggestion=stored.suggestion,
        image=SceneImage(stored.image.content, stored.image.description) if stored.image else None,
        notes=stored.notes,
        follows_notation=stored.follows_notation,
    )


def _question(stored: v2.QuestionV2) -> Question:
    return Question(stored.prompt, stored.quantity, stored.explanation, stored.choices, stored.correct)


def _label(stored: v2.CanvasLabelV2) -> CanvasLabel:
    return CanvasLabel(_known(stored.kind, LABEL_POINTS, "label"), stored.points, stored.text, stored.place)


def _step(stored: v2.SceneStepV2, datasets: Sequence[Dataset]) -> SceneStep:
    state = _draft(stored.state, datasets) if stored.state else None
    return SceneStep(stored.caption, tuple(map(_label, stored.labels)), state)


def _draft(stored: v2.DraftV2, datasets: Sequence[Dataset]) -> Draft:
    return Draft(v2.dataset_at(datasets, stored.dataset), _settings(stored.settings), _view(stored.view, datasets))


def _known(name: str, known: Collection[Name], kind: str) -> Name:
    """Return the name as a member of `known`, or refuse the file."""
    for candidate in known:
        if candidate == name:
            return candidate
    raise DataError(f"It uses the {kind} “{name[:_MOST_QUOTED]}”, which is unknown. A newer SVM Studio may open it.")
