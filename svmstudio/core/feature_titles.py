"""The names that the user gave to features. They are only shown: files are still matched by the features' own names."""

from collections.abc import Sequence
from dataclasses import dataclass

from svmstudio.core.errors import DataError
from svmstudio.core.feature_names import ONE_HOT


@dataclass(frozen=True)
class FeatureTitles:
    """They go by name, so they outlast a new choice of features, and serve for those that a test file adds."""

    names: Sequence[str] = ()
    titles: Sequence[str] = ()
    """What is shown for each of the `names`."""

    def __post_init__(self) -> None:
        if len(self.names) != len(self.titles):
            raise DataError("Each feature that was named needs exactly one name.")

    def __bool__(self) -> bool:
        return bool(self.names)

    def shown_for(self, names: Sequence[str]) -> Sequence[str]:
        """Return each name's title, or the name if it has none. The last result is kept, since it may be long."""
        if not self:
            return names
        last: tuple[Sequence[str], Sequence[str]] = vars(self).get("_last", (self.names, self.titles))
        if not (last[0] is names or last[0] == names):
            title_of = dict(zip(self.names, self.titles, strict=True))
            last = names, tuple(title_of.get(name) or _category_title(name, title_of) for name in names)
            vars(self)["_last"] = last
        return last[1]


NO_TITLES = FeatureTitles()


def _category_title(name: str, title_of: dict[str, str]) -> str:
    """Return a name such as x2=red with its column's title."""
    column, mark, category = name.partition(ONE_HOT)
    return title_of.get(column, column) + mark + category
