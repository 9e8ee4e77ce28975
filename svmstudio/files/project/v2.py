"""The schema of format 2. A field may be added, with a default; no name or default here may change.

A kernel or a formulation must have exactly the parameters that a file gives it. One that gains or renames a parameter
needs a new format, whose upgrade supplies the value.

Names from a list that grows, such as those of kernels, layers and controls, are plain strings. The conversion to a
`Project` checks them.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct, ValidationError

from svmstudio.files.project.packed_arrays import Length, StoredArray

T = TypeVar("T")


class DenseFeaturesV2(Struct, frozen=True, tag_field="storage", tag="dense"):
    matrix: StoredArray

    @property
    def size(self) -> int:
        return self.matrix.size


class SparseFeaturesV2(Struct, frozen=True, tag_field="storage", tag="csr"):
    """Compressed sparse rows: row i has `values[indptr[i]:indptr[i + 1]]`, in those columns of `indices`."""

    shape: tuple[Length, Length]
    values: StoredArray
    indices: StoredArray
    indptr: StoredArray

    @property
    def size(self) -> int:
        return self.values.size + self.indices.size + self.indptr.size


class PointTagsV2(Struct, frozen=True):
    """Names that some points have. Each name owns the next so many of the point numbers in `ids`."""

    names: tuple[str, ...]
    counts: tuple[Length, ...]
    ids: StoredArray


class CategoricalColumnV2(Struct, frozen=True):
    name: str
    categories: tuple[str, ...]
    features: tuple[int | None, ...]
    """The index of each category's 0/1 feature, where it has one."""
    unseen: PointTagsV2 | None = None
    """The points of each category that has no feature."""


class PackedTextsV2(Struct, frozen=True):
    """Many texts: in UTF-8, with a zero byte between them, compressed with zlib."""

    count: Length
    length: Annotated[int, Meta(ge=0)]
    """How many bytes they unpack to."""
    packed: bytes


class PackedNamesV2(Struct, frozen=True, tag_field="names", tag="texts"):
    texts: PackedTextsV2

    @property
    def size(self) -> int:
        return self.texts.length // 8


class NumberedNamesV2(Struct, frozen=True, tag_field="names", tag="numbered"):
    """Names such as x1, x2, …, as the first number and then the step from each number to the next."""

    steps: StoredArray

    @property
    def size(self) -> int:
        return self.steps.size


NamesV2 = tuple[str, ...] | PackedNamesV2 | NumberedNamesV2


def _size_of_texts(texts: NamesV2 | PackedTextsV2) -> int:
    """Return how many values these texts count as. Those that are not packed are limited by the file's own size."""
    if isinstance(texts, PackedTextsV2):
        return texts.count + texts.length // 8
    return 0 if isinstance(texts, tuple) else texts.size


class SourceColumnV2(Struct, frozen=True, omit_defaults=True):
    name: str
    categories: tuple[str, ...] | PackedTextsV2 | None = None
    role: str = "plain"
    fault: str = ""
    truth_names: tuple[str, str] | None = None


class SourceTableV2(Struct, frozen=True):
    columns: tuple[SourceColumnV2, ...]
    values: StoredArray
    """A row of float64 for each of the `columns`: its numbers, or indices into its categories."""
    missing: StoredArray | None = None
    """Which of the `values` are missing, if any are."""

    @property
    def size(self) -> int:
        return self.values.size + sum(_size_of_texts(column.categories or ()) for column in self.columns)


class LabelThresholdV2(Struct, frozen=True):
    value: float
    is_median: bool = False


class LeftOutRowsV2(Struct, frozen=True):
    after: StoredArray
    """For each row, the number of the point before it."""
    table: SourceTableV2
    test_files: tuple[str, ...] | PackedTextsV2
    """For each row, the name of its test file, or "". It is empty where no row has one."""
    matrix: DenseFeaturesV2 | SparseFeaturesV2 | None = None
    matrix_names: NamesV2 = ()

    @property
    def size(self) -> int:
        cells = self.table.size + (self.matrix.size if self.matrix else 0)
        return self.after.size + cells + _size_of_texts(self.test_files) + _size_of_texts(self.matrix_names)


class SourceRowsV2(Struct, frozen=True):
    """What a data file holds besides the points: its other columns by point number, and the rows left out."""

    ids: StoredArray
    table: SourceTableV2
    layout: NamesV2
    left_out: LeftOutRowsV2 | None = None
    threshold: LabelThresholdV2 | None = None
    has_matrix: bool = False

    @property
    def size(self) -> int:
        cells = self.table.size + (self.left_out.size if self.left_out else 0)
        return self.ids.size + cells + _size_of_texts(self.layout)


class FeatureTitlesV2(Struct, frozen=True):
    """What is shown for each of these features, in place of its own name."""

    names: NamesV2
    titles: NamesV2


class BagOfWordsV2(Struct, frozen=True):
    """How texts become features. With this, a dataset's `feature_names` are words, and its `x` holds their counts."""

    column: str
    """The column of the dataset's source that holds the texts."""
    text_counts: StoredArray
    """For each word, how many of the `training_count` training texts had it. It is a feature if any did."""
    training_count: Length
    weighting: Literal["tfidf", "counts", "presence"] = "tfidf"
    drops_stop_words: bool = False
    has_pairs: bool = False


class DatasetV2(Struct, frozen=True):
    x: DenseFeaturesV2 | SparseFeaturesV2
    y: StoredArray
    """Indices into `class_names` (int64), or targets (float64)."""
    ids: StoredArray
    test: StoredArray
    feature_names: NamesV2
    task: Literal["classify", "regress", "novelty"] = "classify"
    target_name: str = "y"
    class_names: tuple[str, ...] = ("−1", "+1")
    image_shape: tuple[int, int] | None = None
    credit: str = ""
    test_files: PointTagsV2 | None = None
    missing: PointTagsV2 | None = None
    """By the name of a feature or of a categorical column: the points whose value was filled in."""
    fills_missing: bool = False
    categorical: tuple[CategoricalColumnV2, ...] = ()
    extra_features: NamesV2 = ()
    titles: FeatureTitlesV2 | None = None
    source: int | None = None
    """An index into the file's `sources`."""
    bag: BagOfWordsV2 | None = None

    @property
    def size(self) -> int:
        """How many values the arrays would unpack to."""
        tags = (self.test_files, self.missing, *(column.unseen for column in self.categorical))
        tagged = sum(each.ids.size for each in tags if each)
        titles = (self.titles.names, self.titles.titles) if self.titles else ()
        names = sum(map(_size_of_texts, (self.feature_names, self.extra_features, *titles)))
        words = self.bag.text_counts.size if self.bag else 0
        return self.x.size + self.y.size + self.ids.size + self.test.size + tagged + names + words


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
