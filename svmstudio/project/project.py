"""The frozen Project: the unit of undo, of saving and of lessons."""

from dataclasses import dataclass, field, replace
from typing import Any, Self, get_args

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import for_other_features, formulation_after_split, learnt_from_training, suited_to
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_sources import keeping_dropped_features
from svmstudio.core.features import is_sparse, stored_suitably
from svmstudio.core.multiclass import machine_sides
from svmstudio.core.settings import Settings
from svmstudio.core.typed_features import lost_features
from svmstudio.project.class_looks import ClassLook, looks_for
from svmstudio.project.scenes import Scene
from svmstudio.project.view import Layer, View, check_agreement

# More points than this would hide each other on a number line.
MOST_ON_NUMBER_LINE = 40


@dataclass(frozen=True)
class Project:
    data: Dataset = field(default_factory=Dataset.empty)
    settings: Settings = field(default_factory=Settings)
    view: View = field(default_factory=View)
    title: str = ""
    scenes: tuple[Scene, ...] = ()
    scene: int = 0
    """The index of the scene that is shown."""
    step: int = 0
    """How many of that scene's steps have been taken."""

    def __post_init__(self) -> None:
        if not 0 <= self.scene < max(len(self.scenes), 1):
            raise SettingError("The scene on show must be one of the project's scenes.")
        if not 0 <= self.step <= (len(self.scenes[self.scene].steps) if self.scenes else 0):
            raise SettingError("The step on show must be one of its scene's steps.")
        check_agreement(self.data, self.settings, self.view)
        self._forget_missing_machine()

    def _forget_missing_machine(self) -> None:
        """Show the whole model once the chosen machine is gone, as when one of its classes is emptied."""
        view = self.view
        if view.machine and not (self.data.is_multiclass and view.machine in machine_sides(self.data, self.settings)):
            object.__setattr__(self, "view", view.showing_machine(None))

    @property
    def looks(self) -> tuple[ClassLook, ...]:
        """Each class's colour and shape, by class index."""
        return looks_for(self.data.class_names, self.view.class_looks)

    @classmethod
    def opening(cls, data: Dataset, title: str = "") -> Self:
        """Return the project that freshly read data starts as."""
        return cls(data, suited_to(data), opening_view(data), title)

    @property
    def has_probabilities(self) -> bool:
        """Whether probabilities are asked for, and there are classes to have them."""
        return self.view.probabilities is not None and self.data.task == "classify"

    @property
    def threshold(self) -> float | None:
        """The threshold on the probability of +1 that is in force. Only two classes can have one."""
        asked = self.view.probabilities
        return asked.threshold if asked and self.has_probabilities and not self.data.is_multiclass else None

    def with_data(self, data: Dataset) -> Self:
        """Return the project after an edit of its points. The scaling and γ stay as they are.

        A point that has gone leaves the selection, since a later point may take its number.
        """
        kept = data.ids[data.rows_of(self.view.selection)]
        view = (
            self.view if len(kept) == len(self.view.selection) else replace(self.view, selection=tuple(kept.tolist()))
        )
        return replace(self, data=data, view=view)

    def with_new_split(self, data: Dataset) -> Self:
        """Return the project with other training rows, and all that is learnt from them learnt afresh."""
        names = data.feature_names
        data, settings = learnt_from_training(data, self.settings)
        if lost := lost_features(self.settings, names, data.feature_names):
            raise SettingError(
                f"The typed formula uses x{lost[0] + 1}, which is “{names[lost[0]]}”, and no training row would have "
                "that. Hold out other rows, or change the formula."
            )
        settings = replace(settings, formulation=formulation_after_split(settings.formulation, self.data, data))
        return self.with_problem(data, settings)

    def with_problem(self, data: Dataset, settings: Settings) -> Self:
        """Return the project with this data and these settings, and a view that suits them if the features differ."""
        view = self.view
        if data.feature_names != self.data.feature_names:
            view = view.with_kept_renumbered(self.data, data)
            view = replace(view.for_other_features(), projection="features" if is_drawn_whole(data) else "margin")
        return replace(self, data=data, settings=settings, view=view).with_data(data)

    def with_features(self, columns: tuple[int, ...]) -> Self:
        """Return the project fitted on these features alone."""
        data = keeping_dropped_features(self.data, self.data.with_features(columns))
        if is_sparse(data.x):
            data = replace(data, x=stored_suitably(data.x))
        view = _uncrowded(self.view.with_kept_renumbered(self.data, data).for_other_features(), data)
        return replace(self, data=data, settings=for_other_features(self.settings, self.data, data), view=view)

    def with_settings(self, **changes: Any) -> Self:
        return replace(self, settings=replace(self.settings, **changes))

    def with_kernel(self, **changes: float) -> Self:
        """Return the project with other values for its kernel. A γ that is set here no longer follows the data."""
        return replace(self, settings=self.settings.with_kernel_values(**changes))

    def with_formulation(self, **changes: Any) -> Self:
        """Return the project with other values for its formulation, such as `cost`."""
        return replace(self, settings=self.settings.with_formulation_values(**changes))

    def with_view(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))

    def with_layer(self, layer: Layer, shown: bool) -> Self:
        return self.with_view(layers=self.view.layers | {layer} if shown else self.view.layers - {layer})

    def with_layers_named(self, shown: str, hidden: str) -> Self:
        """Return the project with these layers added and those left out. Commas or spaces separate the names."""
        known: dict[str, Layer] = {layer: layer for layer in get_args(Layer)}
        project = self
        for names, is_shown in ((shown, True), (hidden, False)):
            for name in names.replace(",", " ").split():
                if name not in known:
                    raise SettingError(f"There is no layer “{name}”. Choose from {', '.join(known)}.")
                project = project.with_layer(known[name], is_shown)
        return project


def opening_view(data: Dataset) -> View:
    """Return the view that freshly read data starts with."""
    view = View(projection="features" if is_drawn_whole(data) else "margin", page="words" if data.bag else None)
    return _uncrowded(view, data)


def _uncrowded(view: View, data: Dataset) -> View:
    """Return the view with a row for each class, if the points have one feature and are many."""
    is_crowded = data.p == 1 and data.task == "classify" and len(data) > MOST_ON_NUMBER_LINE
    return replace(view, layers=view.layers | {"class_rows"}) if is_crowded else view


def is_drawn_whole(data: Dataset) -> bool:
    """Return whether two axes can show all of this data, so that a position determines a point."""
    return not data.bag and data.p <= (1 if data.task == "regress" else 2)
