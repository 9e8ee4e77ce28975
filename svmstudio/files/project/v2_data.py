"""The part of format 2's schema that holds the data. As in `v2.py`, no name or default here may change."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from svmstudio.files.project.packed_arrays import Length, StoredArray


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
        return self.values.size + sum(texts.count for texts in self.packed_texts)

    @property
    def packed_texts(self) -> list[PackedTextsV2]:
        return [column.categories for column in self.columns if isinstance(column.categories, PackedTextsV2)]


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

    @property
    def text_bytes(self) -> int:
        """How many bytes the texts of the cells would unpack to. They have a limit of their own."""
        tables = (self.table, self.left_out.table) if self.left_out else (self.table,)
        return sum(texts.length for table in tables for texts in table.packed_texts)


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
