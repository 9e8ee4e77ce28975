"""The schema of format 1, which version 1.0.0 wrote. Its names, choices and defaults must never change."""

from typing import Literal

from msgspec import Struct

from svmstudio.files.project.packed_arrays import StoredArray

LayerV1 = Literal[
    "field", "boundary", "margins", "band", "support", "ring_size", "slack", "arrow", "width",
    "numbers", "hulls", "grid", "legend", "truth", "share", "logistic", "lda",
]  # fmt: skip
ControlV1 = Literal[
    "tools", "kernel", "cost", "hard_margin", "gamma", "degree", "coef0", "slack_exponent", "epsilon", "scaling",
]  # fmt: skip


class DatasetV1(Struct, frozen=True):
    x: StoredArray
    y: StoredArray
    """Labels ±1, or targets. Both are float64."""
    ids: StoredArray
    test: StoredArray
    feature_names: tuple[str, ...]
    task: Literal["classify", "regress"] = "classify"
    target_name: str = "y"
    class_names: tuple[str, str] = ("−1", "+1")
    image_shape: tuple[int, int] | None = None
    credit: str = ""

    @property
    def size(self) -> int:
        """How many values the arrays would unpack to."""
        return self.x.size + self.y.size + self.ids.size + self.test.size


class DatasetReferenceV1(Struct, frozen=True):
    dataset: int
    """An index into the file's `datasets`."""


class KernelV1(Struct, frozen=True):
    """Every kernel holds all three constants, whether it uses them or not."""

    name: Literal["linear", "poly", "rbf", "sigmoid", "logistic"] = "rbf"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0


class ScalingV1(Struct, frozen=True):
    kind: Literal["none", "standard", "range"] = "none"
    centre: tuple[float, ...] = ()
    spread: tuple[float, ...] = ()


class SettingsV1(Struct, frozen=True):
    """The settings of both tasks together. The dataset's task decides which apply."""

    kernel: KernelV1 = KernelV1()
    gamma_is_derived: bool = False
    scaling: ScalingV1 = ScalingV1()
    feature_map: Literal["none", "squares", "circle", "quadratic"] = "none"
    trade_off: Literal["cost", "cost_without_half", "penalty", "budget"] = "cost"
    cost: float = 1.0
    hard_margin: bool = False
    budget: float = 1.0
    slack_exponent: float = 1.0
    epsilon: float = 0.1
    class_weights: tuple[float, float] = (1.0, 1.0)
    balanced: bool = False


class CandidateV1(Struct, frozen=True):
    weights: tuple[float, float]
    intercept: float
    widened: bool = True


class PinnedModelV1(Struct, frozen=True):
    data: DatasetReferenceV1
    settings: SettingsV1


class TuningV1(Struct, frozen=True):
    folds: int = 5
    seed: int = 0
    over_gamma: bool = True
    shift: tuple[int, int] = (0, 0)


class ViewV1(Struct, frozen=True):
    layers: tuple[LayerV1, ...] = ("band", "boundary", "field", "legend", "margins", "support")
    projection: Literal["features", "margin"] = "features"
    axes: tuple[int, int] = (0, 1)
    window: tuple[float, float, float, float] | None = None
    selection: tuple[int, ...] = ()
    snap: bool = False
    notation: Literal["statistics", "data_mining"] = "statistics"
    probe: tuple[float, ...] | None = None
    candidates: tuple[CandidateV1, ...] = ()
    ghost: PinnedModelV1 | None = None
    truth: str | None = None
    page: str | None = None
    hide_answer: bool = False
    tuning: TuningV1 = TuningV1()
    lift: str = "decision"
    signed_matrix: bool = False
    camera: tuple[float, float] = (-35.0, 20.0)


class DraftV1(Struct, frozen=True):
    data: DatasetReferenceV1
    settings: SettingsV1
    view: ViewV1


class QuestionV1(Struct, frozen=True):
    prompt: str
    quantity: str
    explanation: str = ""


class SceneV1(Struct, frozen=True):
    title: str
    caption: str
    data: DatasetReferenceV1
    settings: SettingsV1
    view: ViewV1
    controls: tuple[ControlV1, ...] = ()
    question: QuestionV1 | None = None
    draft: DraftV1 | None = None


class ProjectV1(Struct, frozen=True):
    data: DatasetReferenceV1
    settings: SettingsV1 = SettingsV1()
    view: ViewV1 = ViewV1()
    title: str = ""
    scenes: tuple[SceneV1, ...] = ()
    scene: int = 0


class FileV1(Struct, frozen=True):
    format: str
    version: int
    project: ProjectV1
    datasets: tuple[DatasetV1, ...]
