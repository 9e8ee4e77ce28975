"""Turns a file of format 1 into one of format 2. Like the schemas, this depends on no class of the application."""

import re
from collections.abc import Sequence

import numpy as np

from svmstudio.core.errors import DataError
from svmstudio.files.project import v1, v2, v2_data
from svmstudio.files.project.packed_arrays import pack, unpack

_KERNEL_PARAMETERS = {
    "linear": (),
    "poly": ("gamma", "degree", "coef0"),
    "rbf": ("gamma",),
    "sigmoid": ("gamma", "coef0"),
    "logistic": ("gamma", "coef0"),
}
_SHARED_PARAMETERS = ("trade_off", "cost", "hard_margin", "budget", "slack_exponent")
_FORMULATION_OF_TASK = {
    "classify": ("c_svc", (*_SHARED_PARAMETERS, "class_weights", "balanced")),
    "regress": ("epsilon_svr", (*_SHARED_PARAMETERS, "epsilon")),
}
# What a scene of format 1 showed: these controls unless it chose its own, and these figures unless a view was open.
_USUAL_CONTROLS = ("tools", "kernel", "cost", "hard_margin", "gamma", "degree", "coef0", "epsilon")
_READOUTS = ("support", "weights", "intercept", "width", "errors")


def upgrade_v1(file: v1.FileV1) -> v2.FileV2:
    """Return the same project in format 2. Only values that had no effect are dropped, such as a linear kernel's γ."""
    project = file.project
    upgraded = v2.ProjectV2(
        dataset=project.data.dataset,
        settings=_settings(project.settings, project.data, file.datasets),
        view=_view(project.view, file.datasets),
        title=project.title,
        scenes=tuple(_scene(scene, file.datasets) for scene in project.scenes),
        scene=project.scene,
    )
    return v2.FileV2(file.format, 2, upgraded, tuple(map(_dataset, file.datasets)))


def _dataset(data: v1.DatasetV1) -> v2_data.DatasetV2:
    y = data.y
    if data.task == "classify":
        signs = unpack(data.y, np.float64)
        if not np.all(np.abs(signs) == 1):
            raise DataError("Class labels must be +1 or −1.")
        y = pack(signs > 0, np.int64)
    return v2_data.DatasetV2(
        x=v2_data.DenseFeaturesV2(data.x),
        y=y,
        ids=data.ids,
        test=data.test,
        feature_names=data.feature_names,
        task=data.task,
        target_name=data.target_name,
        class_names=data.class_names,
        image_shape=data.image_shape,
        credit=data.credit,
    )


def _settings(settings: v1.SettingsV1, data: v1.DatasetReferenceV1, datasets: Sequence[v1.DatasetV1]) -> v2.SettingsV2:
    kernel = settings.kernel
    kernel_values = {name: getattr(kernel, name) for name in _KERNEL_PARAMETERS[kernel.name]}
    formulation, parameters = _FORMULATION_OF_TASK[v2.dataset_at(datasets, data.dataset).task]
    # Choosing another kernel resets γ and r, but keeps the degree. So only an unused degree can matter later.
    remembers_degree = "degree" not in kernel_values and kernel.degree != v1.KernelV1().degree
    return v2.SettingsV2(
        kernel=v2.ComponentV2(kernel.name, kernel_values),
        formulation=v2.ComponentV2(formulation, {name: getattr(settings, name) for name in parameters}),
        scaling=v2.ScalingV2(settings.scaling.kind, settings.scaling.centre, settings.scaling.spread),
        feature_map=settings.feature_map,
        gamma_is_derived=settings.gamma_is_derived,
        remembered={"degree": kernel.degree} if remembers_degree else {},
    )


def _view(view: v1.ViewV1, datasets: Sequence[v1.DatasetV1]) -> v2.ViewV2:
    pinned = None
    if view.ghost:
        pinned = v2.PinnedModelV2(view.ghost.data.dataset, _settings(view.ghost.settings, view.ghost.data, datasets))
    tuning = view.tuning
    return v2.ViewV2(
        layers=view.layers,
        projection=view.projection,
        axes=view.axes,
        window=view.window,
        selection=view.selection,
        snap=view.snap,
        notation=view.notation,
        probe=view.probe,
        candidates=tuple(v2.CandidateV2(line.weights, line.intercept, line.widened) for line in view.candidates),
        pinned=pinned,
        truth=view.truth,
        page=view.page,
        hide_answer=view.hide_answer,
        pages=v2.PagesV2(
            tuning=v2.TuningPageV2(tuning.folds, tuning.seed, tuning.over_gamma, tuning.shift),
            lift=v2.LiftPageV2(view.lift, view.camera),
            gram=v2.GramPageV2(view.signed_matrix),
        ),
    )


def _scene(scene: v1.SceneV1, datasets: Sequence[v1.DatasetV1]) -> v2.SceneV2:
    question = scene.question
    return v2.SceneV2(
        title=scene.title,
        caption=as_markdown(scene.caption),
        dataset=scene.data.dataset,
        settings=_settings(scene.settings, scene.data, datasets),
        view=_view(scene.view, datasets),
        controls=(*(scene.controls or _usual_controls(scene.settings)), "view_controls"),
        question=_question(question) if question else None,
        draft=_draft(scene.draft, datasets) if scene.draft else None,
        layout="both",
        readouts=("verdict",) if scene.view.page else ("verdict", *_READOUTS),
    )


def _usual_controls(settings: v1.SettingsV1) -> tuple[str, ...]:
    is_in_use = {"slack_exponent": settings.slack_exponent != 1, "scaling": settings.scaling.kind != "none"}
    return (*_USUAL_CONTROLS, *(name for name, used in is_in_use.items() if used))


def _question(question: v1.QuestionV1) -> v2.QuestionV2:
    return v2.QuestionV2(as_markdown(question.prompt), question.quantity, as_markdown(question.explanation))


def as_markdown(plain: str) -> str:
    """Return the Markdown that shows a plain text as it is, with its lines and its indents."""
    text = re.sub(r"[\\`*_${&|~]", r"\\\g<0>", re.sub(r"\r\n?", "\n", plain))
    # These begin a list, a heading or a quotation.
    text = re.sub(r"(?m)^(\d+(?=[.)])|(?=[-+#>]))", r"\1\\", text)
    text = re.sub(r"(?m)^[^\S\n]", lambda space: f"&#{ord(space[0])};", text)
    # Markdown would merge several blank lines into one.
    return re.sub(r"(?<=\n\n)\n+", lambda blank: "&#32;\n" * len(blank[0]), text)


def _draft(draft: v1.DraftV1, datasets: Sequence[v1.DatasetV1]) -> v2.DraftV2:
    return v2.DraftV2(draft.data.dataset, _settings(draft.settings, draft.data, datasets), _view(draft.view, datasets))
