"""The real data that ships with the application. resources/examples/CREDITS.md has the sources and licences."""

from dataclasses import dataclass, replace

from svmstudio.core.defaults import suited_to
from svmstudio.core.kernels.base import Kernel
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.scaling import ScaleKind
from svmstudio.project.project import Project
from svmstudio.resources import RESOURCES


@dataclass(frozen=True)
class _RealExample:
    title: str
    file: str
    credit: str
    classes: tuple[str, str]
    features: tuple[int, ...] | None
    kernel: type[Kernel]
    scale: ScaleKind
    cost: float
    image_shape: tuple[int, int] | None = None


_IRIS = "Iris: R. A. Fisher and Edgar Anderson; UCI Machine Learning Repository, CC BY 4.0."
_PENGUINS = "Palmer penguins: Kristen Gorman and Palmer Station LTER; Horst, Hill and Gorman, CC0."
_DIGITS = "Handwritten digits: E. Alpaydin and C. Kaynak; UCI Machine Learning Repository, CC BY 4.0."
_EXAMPLES = {
    "iris_petals": _RealExample(
        "Iris: petals", "iris", _IRIS, ("versicolor", "virginica"), (2, 3), Linear, "none", 10.0
    ),
    "iris": _RealExample(
        "Iris: all four measurements", "iris", _IRIS, ("versicolor", "virginica"), None, Linear, "none", 1.0
    ),
    "penguin_bills": _RealExample(
        "Palmer penguins: bills", "penguins", _PENGUINS, ("Adelie", "Chinstrap"), (0, 1), Linear, "none", 1.0
    ),
    "penguins": _RealExample(
        "Palmer penguins: all four measurements",
        "penguins",
        _PENGUINS,
        ("Adelie", "Chinstrap"),
        None,
        RBF,
        "standard",
        10.0,
    ),
    # Pixels share one unit, and standardising would magnify the nearly blank ones at the edge.
    "digits": _RealExample(
        "Handwritten digits: 3 and 8", "digits", _DIGITS, ("3", "8"), None, Linear, "none", 1.0, (8, 8)
    ),
}
REAL_EXAMPLES = {name: example.title for name, example in _EXAMPLES.items()}


def real_example(name: str) -> Project:
    """Return one of `REAL_EXAMPLES`, with settings that suit it."""
    # The menu needs only the titles, so the readers are not loaded at start-up.
    from svmstudio.files.readers.building import build_dataset
    from svmstudio.files.readers.choices import guess_choices
    from svmstudio.files.readers.reading import read_table

    example = _EXAMPLES[name]
    table = read_table(RESOURCES / "examples" / f"{example.file}.csv")
    negative, positive = example.classes
    choices = guess_choices(
        table, label=len(table.columns) - 1, features=example.features, positive=positive, negative=negative
    )
    data = replace(build_dataset(table, choices).data, credit=example.credit, image_shape=example.image_shape)
    settings = suited_to(data, example.kernel, example.scale).with_cost(example.cost)
    return replace(Project.opening(data, example.title), settings=settings)
