"""How a project is shown: layers, axes, selection and the state of the pages."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Self

from svmstudio.core.dataset import LARGEST_VALUE, MOST_CLASSES, Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.multiclass import Sides
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.grid import check_shift
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.core.tuning.validation import Validation, ValidationMethod
from svmstudio.core.typed_features import renumbered
from svmstudio.project.class_looks import ClassLook
from svmstudio.project.notation import Notation
from svmstudio.project.sheet_questions import USUAL_QUESTIONS, SheetQuestions
from svmstudio.project.smo_work import FIRST_DISPLAY, NO_STEPS, SMO_PAGE, SmoDisplay, SmoWork

Layer = Literal[
    "field", "boundary", "margins", "band", "support", "ring_size", "slack", "arrow", "width",
    "numbers", "hulls", "grid", "legend", "truth", "share", "logistic", "lda", "class_rows", "forces", "errors",
]  # fmt: skip
Extent = tuple[float, float, float, float]
"""Left, right, bottom and top, in the units of the axes."""
DEFAULT_LAYERS: frozenset[Layer] = frozenset({"field", "boundary", "margins", "band", "support", "legend"})
MOST_CANDIDATES = 20
LONGEST_MESSAGE = 20_000
MOST_KEPT = 12
LONGEST_MODEL_NAME = 60
NAVIGATION = (
    "window",
    "selection",
    "page",
    "tab",
    "fills_window",
    "message",
    "camera",
    "hide_answer",
    "notation",
    "machine",
    "derivation",
    "smo_display",
)
"""The fields of a View that say where and how the user is looking. They are saved, but changing them is no edit."""


def _check_numbers(values: tuple[float, ...], what: str) -> None:
    if not all(abs(value) <= LARGEST_VALUE for value in values):
        raise SettingError(f"{what} must be numbers between {-LARGEST_VALUE:g} and {LARGEST_VALUE:g}.")


@dataclass(frozen=True)
class Candidate:
    """A hyperplane of the user's own, f = intercept + x·weights in the data's units."""

    weights: tuple[float, float]
    intercept: float
    widened: bool = True
    """A dragged line's band widens to the nearest point. A typed one keeps the scale that was typed."""

    def __post_init__(self) -> None:
        _check_numbers((*self.weights, self.intercept), "A line's coefficients")


@dataclass(frozen=True)
class PinnedModel:
    """An earlier problem, whose boundary stays on the canvas for comparison."""

    data: Dataset
    settings: Settings


@dataclass(frozen=True)
class KeptModel:
    """A model that is kept for comparison. It is fitted afresh to the present points."""

    recipe: Recipe
    name: str = ""
    """The user's name for it. Without one, it is called by its settings."""

    def __post_init__(self) -> None:
        if len(self.name) > LONGEST_MODEL_NAME:
            raise SettingError(f"A model's name can have at most {LONGEST_MODEL_NAME} characters.")


@dataclass(frozen=True)
class Tuning:
    """How models are scored, and what the Tuning page searches. It always searches C or ν."""

    folds: int = 5
    seed: int = 0
    over_gamma: bool = True
    """Search γ as well, where the kernel has one."""
    shift: tuple[int, int] = (0, 0)
    """Decades by which the usual values of C and of γ are moved."""
    typed: tuple[tuple[str, str], ...] = ()
    """Names of parameters, each with its values as they were typed, or "" for the usual ones.

    Any that the model has is searched, but γ and σ only with `over_gamma`. The others wait for a model that has them.
    """
    method: ValidationMethod = "folds"
    source: str = ""
    score: str = ""

    def __post_init__(self) -> None:
        Validation(self.folds, self.seed, self.method, self.source, self.score)
        check_shift(self.shift)

    @property
    def validation(self) -> Validation:
        return Validation(self.folds, self.seed, self.method, self.source, self.score)


@dataclass(frozen=True)
class HoldOut:
    """The Testing page's choices for holding out points."""

    percent: int = 25
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.percent < 100:
            raise SettingError("Hold out from 1% to 99%.")
        if not 0 <= self.seed < 2**63:
            raise SettingError("The seed must be a whole number, 0 or greater, of at most 18 digits.")


@dataclass(frozen=True)
class Probabilities:
    """The user has asked for probabilities."""

    threshold: float | None = None
    """With two classes, +1 is predicted where its probability is at least this. None leaves that to the sign of f."""

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise SettingError("A threshold is a probability above 0 and below 1, such as 0.3.")


@dataclass(frozen=True)
class DerivationPlace:
    """Where the user is in the derivation."""

    line: str = "primal.model"
    """The id of the present line."""
    has_numbers: bool = True


@dataclass(frozen=True)
class View:
    """How the project is shown. Nothing here changes the fit."""

    layers: frozenset[Layer] = DEFAULT_LAYERS
    projection: Literal["features", "margin"] = "features"
    """The features themselves (a slice, where there are too many), or the exact margin or residual view."""
    axes: tuple[int, int] = (0, 1)
    """The features on the horizontal and the vertical axis. Regression and one-feature data use the first alone."""
    window: Extent | None = None
    """The smallest region that the canvas must show, or None to fit the points."""
    selection: tuple[int, ...] = ()
    """Point numbers."""
    snap: bool = False
    notation: Notation = "statistics"
    probe: tuple[float, ...] | None = None
    candidates: tuple[Candidate, ...] = ()
    pinned: PinnedModel | None = None
    kept: tuple[KeptModel, ...] = ()
    truth: str | None = None
    """The name of the sample whose true boundary is known."""
    page: str | None = None
    """The id of the page that is open beside the canvas."""
    tab: str = ""
    """The id of the tab that was last chosen, on a page that has tabs."""
    fills_window: bool = False
    """The page, or else the Solution panel, takes the place of the canvas."""
    hide_answer: bool = False
    tuning: Tuning = Tuning()
    lift: str = "decision"
    """Which three coordinates the 3-D view shows."""
    signed_matrix: bool = False
    """The kernel matrix page shows H, not K."""
    shows_validity: bool = False
    """The kernel matrix page shows the eigenvalues and Mercer's verdict, in place of the matrix."""
    camera: tuple[float, float] = (-35.0, 20.0)
    """Azimuth and elevation of the 3-D view, in degrees."""
    hold_out: HoldOut = HoldOut()
    machine: Sides | None = None
    """With several classes, the machine that is shown alone. None shows the whole model."""
    class_looks: tuple[ClassLook, ...] = ()
    """Each class's colour and shape, once the user has edited the classes. `Project.looks` has those in effect."""
    probabilities: Probabilities | None = None
    message: str = ""
    """The text that was typed for a model of texts to classify."""
    questions: SheetQuestions = USUAL_QUESTIONS
    derivation: DerivationPlace = DerivationPlace()
    smo: SmoWork = NO_STEPS
    smo_display: SmoDisplay = FIRST_DISPLAY

    def __post_init__(self) -> None:
        _check_numbers((*self.camera, *(self.probe or ())), "The probe and the camera")
        if len(self.candidates) > MOST_CANDIDATES:
            raise SettingError(f"There can be at most {MOST_CANDIDATES} lines of your own.")
        if len(self.message) > LONGEST_MESSAGE:
            raise SettingError(f"A typed message can have at most {LONGEST_MESSAGE:,} characters.")
        if len(self.kept) > MOST_KEPT:
            raise SettingError(f"At most {MOST_KEPT} models can be kept. Remove one first.")
        if self.selection and not 0 < min(self.selection) <= max(self.selection) < 2**62:
            raise SettingError("The selection must be made of point numbers.")
        for low, high in (self.window[:2], self.window[2:]) if self.window else ():
            if not (max(abs(low), abs(high)) * 1e-13 + 1e-120 < high - low < 1e120):
                raise SettingError("The view's window must have a width and a height.")

    @property
    def shown_steps(self) -> SmoWork | None:
        """The steps of SMO whose state is shown in place of the solution. That is so while their page is open."""
        return self.smo if self.page == SMO_PAGE else None

    def showing_machine(self, machine: Sides | None) -> Self:
        """Return the view of one machine, or of the whole model. The margin view's axes change, so it is refitted."""
        keeps_window = self.projection == "features" or machine == self.machine
        return replace(self, machine=machine, window=self.window if keeps_window else None)

    def with_kept_changed(self, change: Callable[[Settings], Settings]) -> Self:
        """Return the view with each kept model's settings changed. Models that become the same are kept once."""
        models: dict[Recipe, KeptModel] = {}
        for each in self.kept:
            recipe = replace(each.recipe, settings=change(each.recipe.settings))
            models.setdefault(recipe, replace(each, recipe=recipe))
        return replace(self, kept=tuple(models.values()))

    def with_kept_renumbered(self, before: Dataset, after: Dataset) -> Self:
        """Return the view in which the kept models' formulas keep to the features that they name."""
        return self.with_kept_changed(partial(renumbered, before=before.feature_names, after=after.feature_names))

    def for_other_features(self) -> Self:
        """Return the view without whatever was tied to the old features."""
        tied = ("projection", "axes", "window", "probe", "candidates", "pinned", "truth", "lift", "smo")
        return replace(self, **{name: getattr(View, name) for name in tied})


def without_navigation(view: View) -> View:
    """Return the view with its `NAVIGATION` fields at their defaults."""
    return replace(view, **{name: getattr(View, name) for name in NAVIGATION})


def check_agreement(data: Dataset, settings: Settings, view: View) -> None:
    """Raise a SettingError unless the settings and the view suit the data's features and task."""
    if len(data.class_names) > MOST_CLASSES:
        raise SettingError(f"There can be at most {MOST_CLASSES} classes.")
    settings.check_suits(data)
    if not all(0 <= axis < max(data.p, 2) for axis in view.axes) or view.axes[0] == view.axes[1]:
        raise SettingError("The axes must be two different features.")
    if view.probe is not None and len(view.probe) != data.p:
        raise SettingError("The probe needs one number for each feature.")
    if view.candidates and (data.p, data.task) != (2, "classify"):
        raise SettingError("A line of your own needs two features and two classes.")
    if view.pinned and (view.pinned.data.p, view.pinned.data.task) != (data.p, data.task):
        raise SettingError("The pinned model was fitted on other features.")
    if view.pinned:
        check_agreement(view.pinned.data, view.pinned.settings, View())
