"""Converts a `Project` to the schema of the newest format."""

from dataclasses import asdict
from typing import TypeVar

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.point_tags import PointTags
from svmstudio.core.settings import Settings
from svmstudio.core.source_rows import NO_SOURCE, SourceRows
from svmstudio.files.project import v2, v2_data
from svmstudio.files.project.packed_arrays import pack
from svmstudio.files.project.stored_features import store_features, store_names, store_numbers, store_titles
from svmstudio.files.project.stored_words import as_counts, store_bag
from svmstudio.project.project import Project
from svmstudio.project.scenes import CanvasLabel, Draft, Question, Scene, SceneStep
from svmstudio.project.smo_work import HandStep
from svmstudio.project.view import View

Shared = TypeVar("Shared", Dataset, SourceRows)


def store_project(project: Project, datasets: list[Dataset]) -> v2.ProjectV2:
    """Return the project without its points. Each distinct dataset is added to `datasets`, and referred to by index."""
    return v2.ProjectV2(
        dataset=_index(project.data, datasets),
        settings=_settings(project.settings),
        view=_view(project.view, datasets),
        title=project.title,
        scenes=tuple(_scene(scene, datasets) for scene in project.scenes),
        scene=project.scene,
        step=project.step,
    )


def store_dataset(data: Dataset, sources: list[SourceRows]) -> v2_data.DatasetV2:
    """Return the data without its `source`, which is added to `sources` unless another dataset shares it."""
    data = as_counts(data)
    return v2_data.DatasetV2(
        x=store_features(data.x),
        y=pack(data.y, np.int64) if data.task != "regress" else pack(data.y, np.float64),
        ids=pack(data.ids, np.int64),
        test=pack(data.test, np.bool_),
        feature_names=store_names(data.feature_names),
        task=data.task,
        target_name=data.target_name,
        class_names=data.class_names,
        image_shape=data.image_shape,
        credit=data.credit,
        test_files=_tags(data.test_files),
        missing=_tags(data.missing),
        fills_missing=data.fills_missing,
        categorical=tuple(
            v2_data.CategoricalColumnV2(column.name, column.categories, column.features, _tags(column.unseen))
            for column in data.categorical
        ),
        extra_features=store_names(data.extra_features),
        titles=store_titles(data.titles),
        source=None if data.source == NO_SOURCE else _index(data.source, sources),
        bag=store_bag(data.bag) if data.bag else None,
    )


def _tags(tags: PointTags) -> v2_data.PointTagsV2 | None:
    return v2_data.PointTagsV2(tags.names, tags.counts, pack(tags.ids, np.int64)) if tags else None


def _index(part: Shared, parts: list[Shared]) -> int:
    if part not in parts:
        parts.append(part)
    return parts.index(part)


def _settings(settings: Settings) -> v2.SettingsV2:
    scaling = settings.scaling
    typed = {"formula": settings.kernel.formula} if settings.kernel.formula else {}
    return v2.SettingsV2(
        kernel=v2.ComponentV2(settings.kernel.name, typed | asdict(settings.kernel)),
        formulation=v2.ComponentV2(settings.formulation.name, asdict(settings.formulation)),
        scaling=v2.ScalingV2(scaling.kind, store_numbers(scaling.centre), store_numbers(scaling.spread)),
        feature_map=settings.feature_map,
        gamma_is_derived=settings.gamma_is_derived,
        multiclass=settings.multiclass,
        remembered=dict(settings.remembered),
        scaling_is_automatic=settings.scaling_is_automatic,
    )


def _view(view: View, datasets: list[Dataset]) -> v2.ViewV2:
    pinned = view.pinned
    return v2.ViewV2(
        layers=tuple(sorted(view.layers)),
        projection=view.projection,
        axes=view.axes,
        window=view.window,
        selection=view.selection,
        snap=view.snap,
        notation=view.notation,
        probe=view.probe,
        candidates=tuple(v2.CandidateV2(line.weights, line.intercept, line.widened) for line in view.candidates),
        pinned=v2.PinnedModelV2(_index(pinned.data, datasets), _settings(pinned.settings)) if pinned else None,
        kept=tuple(
            v2.KeptModelV2(each.name, each.recipe.method, _settings(each.recipe.settings), each.recipe.scale)
            for each in view.kept
        ),
        truth=view.truth,
        probabilities=v2.ProbabilitiesV2(view.probabilities.threshold) if view.probabilities else None,
        page=view.page,
        tab=view.tab,
        fills_window=view.fills_window,
        hide_answer=view.hide_answer,
        machine=(view.machine.negative, view.machine.positive) if view.machine else None,
        class_looks=tuple(v2.ClassLookV2(*look) for look in view.class_looks),
        pages=v2.PagesV2(
            tuning=v2.TuningPageV2(**asdict(view.tuning)),
            smo=_smo_page(view),
            lift=v2.LiftPageV2(view.lift, view.camera),
            derivation=v2.DerivationPageV2(view.derivation.line, view.derivation.has_numbers),
            words=v2.WordsPageV2(view.message),
            gram=v2.GramPageV2(view.signed_matrix, view.shows_validity),
            worked=v2.WorkedPageV2(view.questions.asked, view.questions.smo_steps, view.questions.smo_pairs),
            testing=v2.TestingPageV2(view.hold_out.percent, view.hold_out.seed),
        ),
    )


def _smo_page(view: View) -> v2.SmoPageV2:
    work = view.smo
    moves = tuple(v2.HandStepV2(*move) if isinstance(move, HandStep) else v2.RuleStepsV2(*move) for move in work.moves)
    return v2.SmoPageV2(moves, work.position, work.rule, view.smo_display.tab, view.smo_display.speed)


def _scene(scene: Scene, datasets: list[Dataset]) -> v2.SceneV2:
    question = scene.question
    return v2.SceneV2(
        title=scene.title,
        caption=scene.caption,
        dataset=_index(scene.data, datasets),
        settings=_settings(scene.settings),
        view=_view(scene.view, datasets),
        controls=scene.controls,
        question=_question(question) if question else None,
        draft=_draft(scene.draft, datasets) if scene.draft else None,
        layout=scene.layout,
        readouts=scene.readouts,
        labels=tuple(map(_label, scene.labels)),
        steps=tuple(_step(step, datasets) for step in scene.steps),
        suggestion=scene.suggestion,
        image=v2.SceneImageV2(scene.image.content, scene.image.description) if scene.image else None,
        notes=scene.notes,
        follows_notation=scene.follows_notation,
    )


def _question(question: Question) -> v2.QuestionV2:
    return v2.QuestionV2(question.prompt, question.quantity, question.explanation, question.choices, question.correct)


def _label(label: CanvasLabel) -> v2.CanvasLabelV2:
    return v2.CanvasLabelV2(label.kind, label.points, label.text, label.place)


def _step(step: SceneStep, datasets: list[Dataset]) -> v2.SceneStepV2:
    state = _draft(step.state, datasets) if step.state else None
    return v2.SceneStepV2(step.caption, tuple(map(_label, step.labels)), state)


def _draft(draft: Draft, datasets: list[Dataset]) -> v2.DraftV2:
    return v2.DraftV2(_index(draft.data, datasets), _settings(draft.settings), _view(draft.view, datasets))
