"""The features that a typed kernel or map names as x1, x2, …. It keeps to them when they get other numbers."""

from collections.abc import Sequence
from dataclasses import replace

from svmstudio.core.expression.nodes import Coordinate, walk
from svmstudio.core.expression.parsing import Vocabulary, with_coordinates_moved
from svmstudio.core.feature_maps import is_typed, typed_coordinates
from svmstudio.core.feature_names import places_of
from svmstudio.core.kernels.typed import kernel_vocabulary, typed_kernel
from svmstudio.core.settings import Settings


def typed_features(settings: Settings, count: int) -> list[int]:
    """Return the features that the formulas name, of data that has so many."""
    formulas = typed_coordinates(settings.feature_map) if is_typed(settings.feature_map) else ()
    parts = (part for formula in (*formulas, settings.kernel.expression) for part in walk(formula))
    return sorted({part.feature for part in parts if isinstance(part, Coordinate) and part.feature < count})


def lost_features(settings: Settings, before: Sequence[str], after: Sequence[str]) -> list[int]:
    """Return those of the features `before` that the formulas name, and that are not among the features `after`."""
    return [old for old, new in _moves(settings, before, after).items() if new is None]


def renumbered(settings: Settings, before: Sequence[str], after: Sequence[str]) -> Settings:
    """Return the settings with their formulas written for the features `after`. One that is lost counts as 0."""
    moves = _moves(settings, before, after)
    if not moves:
        return settings
    if is_typed(settings.feature_map):
        return replace(settings, feature_map=with_coordinates_moved(settings.feature_map, Vocabulary(1), moves))
    kernel = settings.kernel
    kind = typed_kernel(with_coordinates_moved(kernel.formula, kernel_vocabulary(), moves))
    return replace(settings, kernel=kind().with_values(**kernel.values))


def _moves(settings: Settings, before: Sequence[str], after: Sequence[str]) -> dict[int, int | None]:
    """Return the new index of each named feature whose index changes, or None if it is lost."""
    named = [] if before is after else typed_features(settings, len(before))
    places = places_of(after, [before[j] for j in named]).tolist() if named else []
    return {old: None if new < 0 else new for old, new in zip(named, places, strict=True) if new != old}
