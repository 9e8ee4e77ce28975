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
class RealExample:
    title: str
    hint: str
    """One line on what to try."""
    file: str
    credit: str
    classes: tuple[str, str] | None
    """The classes −1 and +1, or None for all the classes."""
    features: tuple[int, ...] | None
    kernel: type[Kernel]
    scale: ScaleKind
    cost: float
    image_shape: tuple[int, int] | None = None
    message: str = ""
    """For texts, the message that is typed at the start."""


_IRIS = "Iris: R. A. Fisher and Edgar Anderson; UCI Machine Learning Repository, CC BY 4.0."
_PENGUINS = "Palmer penguins: Kristen Gorman and Palmer Station LTER; Horst, Hill and Gorman, CC0."
_DIGITS = "Handwritten digits: E. Alpaydin and C. Kaynak; UCI Machine Learning Repository, CC BY 4.0."
_WORDNET = "Definitions from WordNet 3.0, © 2006 Princeton University, under the WordNet licence."
REAL_EXAMPLES = {
    "iris_petals": RealExample(
        "Iris: petals",
        "The two species overlap a little. Lower C to widen the margin.",
        "iris", _IRIS, ("versicolor", "virginica"), (2, 3), Linear, "none", 10.0,
    ),
    "iris": RealExample(
        "Iris: all four measurements",
        "With four features the picture shows each flower's distance from the boundary. Raise C to narrow the margin.",
        "iris", _IRIS, ("versicolor", "virginica"), None, Linear, "none", 1.0,
    ),
    "penguin_bills": RealExample(
        "Palmer penguins: bills",
        "Two measurements nearly separate the species. Try the RBF kernel, and see whether it helps.",
        "penguins", _PENGUINS, ("Adelie", "Chinstrap"), (0, 1), Linear, "none", 1.0,
    ),
    "penguins": RealExample(
        "Palmer penguins: all four measurements",
        "The features are standardised. Turn the scaling off, and body mass in grams outweighs the others.",
        "penguins", _PENGUINS, ("Adelie", "Chinstrap"), None, RBF, "standard", 10.0,
    ),
    # Pixels share one unit, and standardising would magnify the nearly blank ones at the edge.
    "digits": RealExample(
        "Handwritten digits: 3 and 8",
        "Each point is a picture of 8 × 8 pixels. Look at the pictures that are support vectors.",
        "digits", _DIGITS, ("3", "8"), None, Linear, "none", 1.0, (8, 8),
    ),
    "wordnet": RealExample(
        "WordNet definitions: animals and plants",
        "Each point is a definition, and each word a feature. Type a definition of your own, and watch f move.",
        "wordnet", _WORDNET, ("animal", "plant"), None, Linear, "none", 1.0,
        message="a small green bird that feeds on flowers",
    ),
    "iris_species": RealExample(
        "Iris: three species",
        "Setosa is easy to separate. Choose each machine in turn, and compare their margins.",
        "iris", _IRIS, None, None, Linear, "none", 1.0,
    ),
    "penguin_species": RealExample(
        "Palmer penguins: three species",
        "Hold out some penguins for testing, and see which two species are confused.",
        "penguins", _PENGUINS, None, None, RBF, "standard", 1.0,
    ),
    "ten_digits": RealExample(
        "Handwritten digits: all ten",
        "45 machines vote. Hold out some digits for testing, and look at those that are misclassified.",
        "digits", _DIGITS, None, None, RBF, "none", 10.0, (8, 8),
    ),
    "wordnet_topics": RealExample(
        "WordNet definitions: four topics",
        "Six machines vote. Type a definition, and read those that are misclassified.",
        "wordnet", _WORDNET, None, None, Linear, "none", 1.0, message="a sweet sauce made of fruit",
    ),
}  # fmt: skip


def real_example(name: str) -> Project:
    """Return one of `REAL_EXAMPLES`, with settings that suit it."""
    # The menu needs only the titles, so the readers are not loaded at start-up.
    from svmstudio.files.readers.building import build_dataset
    from svmstudio.files.readers.choices import guess_choices
    from svmstudio.files.readers.reading import read_table

    example = REAL_EXAMPLES[name]
    table = read_table(RESOURCES / "examples" / f"{example.file}.csv")
    negative, positive = example.classes or (None, None)
    choices = guess_choices(
        table, label=len(table.columns) - 1, features=example.features, positive=positive, negative=negative
    )
    data = replace(build_dataset(table, choices).data, credit=example.credit, image_shape=example.image_shape)
    settings = suited_to(data, example.kernel, example.scale).with_cost(example.cost)
    return replace(Project.opening(data, example.title), settings=settings).with_view(message=example.message)
