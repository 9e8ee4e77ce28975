"""The schema of format 2, whose datasets are in `v2_data.py`.

A field may be added, with a default. No name or default may change.

A kernel or a formulation must have exactly the parameters that a file gives it. One that gains or renames a parameter
needs a new format, whose upgrade supplies the value.

Names from a list that grows, such as those of kernels, layers and controls, are plain strings. The conversion to a
`Project` checks them.
"""

from collections.abc import Sequence
from typing import Any, Literal, TypeVar

from msgspec import Struct, ValidationError

from svmstudio.files.project.packed_arrays import StoredArray
from svmstudio.files.project.v2_data import DatasetV2, SourceRowsV2

T = TypeVar("T")


class ComponentV2(Struct, frozen=True):
    """A kernel or a formulation: its name in the registry, and the value of each of its own parameters."""

    name: str
    parameters: dict[str, Any] = {}


class ScalingV2(Struct, frozen=True):
    kind: str = "none"
    centre: tuple[float, ...] | StoredArray = ()
    """Like `spread`, it is packed for data that is too wide to be dense."""
    spread: tuple[float, ...] | StoredArray = ()


class SettingsV2(Struct, frozen=True):
    kernel: ComponentV2
    formulation: ComponentV2
    scaling: ScalingV2 = ScalingV2()
    feature_map: str = "none"
    """The name of a preset, or typed formulas."""
    gamma_is_derived: bool = False
    multiclass: Literal["ovo", "ovr"] = "ovo"
    remembered: dict[str, int | float] = {}
    """Values of parameters that this kernel lacks, kept for the next kernel that has them."""
    scaling_is_automatic: bool = False


class CandidateV2(Struct, frozen=True):
    weights: tuple[float, float]
    intercept: float
    widened: bool = True


class PinnedModelV2(Struct, frozen=True):
    dataset: int
    settings: SettingsV2


class KeptModelV2(Struct, frozen=True):
    name: str
    method: Literal["svm", "logistic", "lda"]
    settings: SettingsV2
    scale: str = "none"


class TuningPageV2(Struct, frozen=True):
    folds: int = 5
    seed: int = 0
    over_gamma: bool = True
    shift: tuple[int, int] = (0, 0)
    typed: tuple[tuple[str, str], ...] = ()
    method: Literal["folds", "loo", "set"] = "folds"
    source: str = ""
    score: str = ""


class TestingPageV2(Struct, frozen=True):
    percent: int = 25
    seed: int = 0


class LiftPageV2(Struct, frozen=True):
    height: str = "decision"
    camera: tuple[float, float] = (-35.0, 20.0)


class WordsPageV2(Struct, frozen=True):
    message: str = ""


class GramPageV2(Struct, frozen=True):
    signed: bool = False
    validity: bool = False


class DerivationPageV2(Struct, frozen=True):
    line: str = "primal.model"
    numbers: bool = True


class WorkedPageV2(Struct, frozen=True):
    asked: tuple[str, ...] = ("matrix", "dual", "support", "multipliers", "function", "width", "points", "kkt")
    smo_steps: int = 3
    smo_pairs: tuple[tuple[int, int], ...] = ()


class HandStepV2(Struct, frozen=True, tag_field="kind", tag="hand"):
    i: int
    j: int
    mu_j: float | None = None
    """None is the best step."""


class RuleStepsV2(Struct, frozen=True, tag_field="kind", tag="rule"):
    rule: str
    length: int


class SmoPageV2(Struct, frozen=True):
    moves: tuple[HandStepV2 | RuleStepsV2, ...] = ()
    position: int = 0
    rule: str = "worst"
    tab: str = "step"
    speed: int = 10


class PagesV2(Struct, frozen=True):
    """The state of each page that has any, under the page's id."""

    tuning: TuningPageV2 = TuningPageV2()
    lift: LiftPageV2 = LiftPageV2()
    gram: GramPageV2 = GramPageV2()
    worked: WorkedPageV2 = WorkedPageV2()
    smo: SmoPageV2 = SmoPageV2()
    derivation: DerivationPageV2 = DerivationPageV2()
    testing: TestingPageV2 = TestingPageV2()
    words: WordsPageV2 = WordsPageV2()


class ClassLookV2(Struct, frozen=True):
    name: str
    colour: str
    shape: str


class ProbabilitiesV2(Struct, frozen=True):
    threshold: float | None = None


class ViewV2(Struct, frozen=True):
    layers: tuple[str, ...] = ("band", "boundary", "field", "legend", "margins", "support")
    projection: Literal["features", "margin"] = "features"
    axes: tuple[int, int] = (0, 1)
    window: tuple[float, float, float, float] | None = None
    selection: tuple[int, ...] = ()
    snap: bool = False
    notation: Literal["statistics", "data_mining"] = "statistics"
    probe: tuple[float, ...] | None = None
    candidates: tuple[CandidateV2, ...] = ()
    pinned: PinnedModelV2 | None = None
    kept: tuple[KeptModelV2, ...] = ()
    truth: str | None = None
    page: str | None = None
    tab: str = ""
    fills_window: bool = False
    hide_answer: bool = False
    pages: PagesV2 = PagesV2()
    machine: tuple[int | None, int] | None = None
    """The classes on the −1 and the +1 side of the machine that is shown. None on the −1 side is all the others."""
    class_looks: tuple[ClassLookV2, ...] = ()
    probabilities: ProbabilitiesV2 | None = None


class DraftV2(Struct, frozen=True):
    dataset: int
    settings: SettingsV2
    view: ViewV2 = ViewV2()


class QuestionV2(Struct, frozen=True):
    prompt: str
    quantity: str
    explanation: str = ""
    choices: tuple[str, ...] = ()
    correct: int = 0


class CanvasLabelV2(Struct, frozen=True):
    kind: str
    points: tuple[int, ...] = ()
    text: str = ""
    place: tuple[float, float] = (0.0, 0.0)


class SceneStepV2(Struct, frozen=True):
    caption: str = ""
    labels: tuple[CanvasLabelV2, ...] = ()
    state: DraftV2 | None = None


class SceneImageV2(Struct, frozen=True):
    content: bytes
    """A PNG or JPEG file."""
    description: str = ""


class SceneV2(Struct, frozen=True):
    title: str
    caption: str
    dataset: int
    settings: SettingsV2
    view: ViewV2 = ViewV2()
    controls: tuple[str, ...] = ()
    question: QuestionV2 | None = None
    draft: DraftV2 | None = None
    layout: str = "canvas"
    readouts: tuple[str, ...] = ()
    labels: tuple[CanvasLabelV2, ...] = ()
    steps: tuple[SceneStepV2, ...] = ()
    suggestion: str = ""
    image: SceneImageV2 | None = None
    notes: str = ""
    follows_notation: bool = False


class ProjectV2(Struct, frozen=True):
    dataset: int
    """An index into the file's `datasets`, like every field of this name."""
    settings: SettingsV2
    view: ViewV2 = ViewV2()
    title: str = ""
    scenes: tuple[SceneV2, ...] = ()
    scene: int = 0
    step: int = 0


class FileV2(Struct, frozen=True):
    format: str
    version: int
    project: ProjectV2
    datasets: tuple[DatasetV2, ...]
    sources: tuple[SourceRowsV2, ...] = ()


def dataset_at(datasets: Sequence[T], index: int) -> T:
    """Return the dataset that a field refers to."""
    if not 0 <= index < len(datasets):
        raise ValidationError("It refers to a dataset that it does not hold")
    return datasets[index]
