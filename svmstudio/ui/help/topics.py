"""The text of each help topic, as HTML."""

import re
from collections.abc import Callable, Iterable, Mapping
from html import escape

from svmstudio import __version__
from svmstudio.core.expression.printing import TEXT, written
from svmstudio.core.kernels.base import GAMMA, Kernel
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.resources import RESOURCES
from svmstudio.ui.class_bar import CLASS_KEYS
from svmstudio.ui.commands import MENUS, Commands
from svmstudio.ui.key_names import CTRL, key_name

Entries = Iterable[tuple[str, str]]
"""Terms, each with its meaning."""

GLOSSARY: dict[str, Entries] = {
    "The boundary": (
        ("f(x)", "β₀ + xᵀβ, or β₀ + Σμᵢyᵢ K(x, xᵢ). The class is +1 where f ≥ 0."),
        ("β, β₀", "The weight vector, which is normal to the boundary, and the intercept."),
        ("Scaled β", "The weight of a scaled feature. It does not depend on the feature's unit."),
        ("Hyperplane", "Where a linear f is 0: a line in the plane, a plane in space."),
        ("Signed distance", "f(x)/‖β‖, positive on the side of class +1."),
        ("H₊₁, H₋₁", "Where f = +1 and f = −1. The margin lies between them."),
        ("Margin width", "2/‖β‖, from H₋₁ to H₊₁. The half-width is M = 1/‖β‖."),
        ("y·f", "The functional margin: 1 on the edge of the margin, negative if misclassified."),
        ("Convex hull", "The smallest convex set that holds a class. The hard margin spans the gap between two."),
    ),
    "The problem": (
        ("Hard margin", "Minimise ½‖β‖² with y·f ≥ 1 for every point."),
        ("Slack ξ", "max(0, 1 − y·f): by how much a point violates the margin."),
        ("Soft margin", "Minimise ½‖β‖² + C Σξᵏ. Usually the exponent k is 1."),
        ("Cost C", "The weight of slack in the objective. C = ∞ is the hard margin."),
        ("Budget t", "The widest margin with Σξ ≤ t: another way to choose C."),
        ("Hinge loss", "ξ as a loss. Σ hinge + λ‖β‖² is the same problem, with C = 1/(2λ)."),
        ("Tube ε", "In regression, errors up to ε cost nothing."),
    ),
    "ν and novelty": (
        ("Share ν", "At most this share of the points have slack, and at least this share are support vectors."),
        ("ν-SVC, ν-SVR", "ν takes the place of C, or in regression of ε. The equivalent C or ε is found."),
        ("Reduced hull", "A class's weighted means with no weight over 2/(νn). ν-SVC finds their closest points."),
        ("One-class SVM", "Learns where unlabelled points lie: f(x) = ΣμᵢK(x, xᵢ) − ρ, with 0 ≤ μ ≤ 1 and Σμ = νn."),
        ("Frontier", "Where that f is 0. A point is novel where f < 0."),
    ),
    "The solution": (
        ("Lagrange multiplier μ", "The dual variable of a point's constraint, from 0 to C."),
        ("Dual", "Maximise Σμ − ½μᵀHμ with Σμy = 0, where Hᵢⱼ = yᵢyⱼK(xᵢ, xⱼ)."),
        ("Support vector", "A point with μ > 0. Only these points count in f."),
        ("Free, bound", "A free support vector has μ < C and y·f = 1. A bound one has μ = C and y·f ≤ 1."),
        ("KKT conditions", "What the optimum must satisfy: above all, μ = 0 where y·f > 1, and μ = C where ξ > 0."),
        ("Duality gap", "The primal objective minus the dual. It is 0 at the optimum."),
        ("Optimal", "The KKT conditions were checked, and hold."),
        ("Stationary", "They hold, but K is indefinite (not positive semi-definite), so a better μ may exist."),
        ("Machine", "One two-class SVM. A model of three or more classes combines several."),
        ("One-vs-one", "A machine for each pair of classes. The class with the most votes wins."),
        ("One-vs-rest", "A machine for each class against all the others. The largest f wins."),
    ),
    "Solving by hand": (
        ("SMO", "Sequential minimal optimisation: raise the dual Lᴅ by moving two multipliers at a time."),
        ("Error E", "f − y at a point. It is written without β₀, which cancels in a step."),
        ("Curvature η", "Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ. The best μⱼ is μⱼ + yⱼ(Eᵢ − Eⱼ)/η, clipped to [L, H]."),
        ("L and H", "The least and the greatest μⱼ that keep both multipliers within their bounds, with Σμy = 0."),
        ("Unfinished", "The state after your steps of SMO. It is not the solution."),
        ("Working set", "The multipliers that one step of a solver changes."),
    ),
    "Text": (
        ("Vocabulary", "The words of the training texts. Each is a feature."),
        ("tf-idf", "A word's count in a text, times how rare it is among the training texts."),
        ("Stop words", "Common words, such as “the”, that can be left out."),
    ),
}
# In the glossary's last section, an entry for each kernel stands between these two lists.
KERNEL_TERMS: Entries = (
    ("Feature map h", "New coordinates, in which the model is linear. Type your own, such as x1, x1^2."),
    ("Kernel K", "⟨h(x), h(x′)⟩, found without working out h. Type your own, such as (1 + x·z)^2."),
    ("Mercer's condition", "K is valid if its matrix has no negative eigenvalue on any points."),
)
TESTING_TERMS: Entries = (
    ("Scaling", "Putting the features on one scale, so that none dominates the others."),
    ("Label", "The column to predict. Edit ▸ Prepare data changes it, or splits numbers in two."),
    ("Test points", "Points left out of training, to estimate the error on new data."),
    ("Overfitting", "Fitting the noise: a low training error, but a high test error."),
    ("Underfitting", "A model too simple for the data: both errors are high."),
    ("Cross-validation", "Holding out each fold of the training points in turn."),
    ("Leave-one-out", "Cross-validation in which each point is a fold."),
    ("Validation set", "Points left out of training, and used to choose among models."),
    ("Precision, recall", "The share of a class's predictions that are right, and of its points that are found."),
    ("ROC curve, AUC", "The true against the false positive rate as the threshold on f moves, and its area."),
    ("Probability", "Platt's estimate 1/(1 + exp(A·f + B)), where A and B are fitted to cross-validated f."),
)
GESTURES: Entries = (
    ("Click", "Add a point, or select one"),
    ("Shift-click", "Add one of the other class"),
    ("Right-click", "The same, or a point's menu"),
    (f"1 to {CLASS_KEYS}", "Choose the class that a click adds"),
    ("Drag", "Move a point, or pan"),
    (f"{CTRL}-drag", "Select the points in a box"),
    ("Scroll", "Zoom, as pinching does"),
    ("Arrows", "Nudge or pan; Shift for more"),
    ("Esc", "End a drag, a selection or a presentation; leave a field"),
)
LIBRARIES: Entries = (
    ("Qt, PySide6", "The window. The Qt Company and contributors; LGPL 3."),
    ("pyqtgraph, ContourPy", "The plots and their curves."),
    ("qpsolvers, DAQP, PIQP", "Quadratic programming. qpsolvers is under LGPL 3."),
    ("NumPy, SciPy", "Arrays and linear algebra."),
    ("scikit-learn", "The words of texts."),
    ("ziamath, markdown-it-py, Pillow", "Formulas, captions and animations."),
    ("DejaVu", "The fonts, under the Bitstream Vera licence."),
    ("QtAwesome", "The icons: Material Design Icons, Apache License 2.0."),
)


def glossary(in_notation: Callable[[str], str]) -> str:
    """Return the glossary, with its symbols put in the user's notation."""
    kernels = [(kernel.title, _kernel_definition(kernel)) for kernel in KERNELS.values()]
    sections = {**GLOSSARY, "Kernels and testing": (*KERNEL_TERMS, *kernels, *TESTING_TERMS)}
    return in_notation(_columns(sections, 2))


def shortcuts(commands: Commands) -> str:
    """Return every key that a command has, by menu, and the mouse's gestures."""
    in_gestures = {f"class_{place + 1}" for place in range(CLASS_KEYS)}
    groups: dict[str, list[tuple[str, str]]] = {name: [] for name in MENUS}
    for command, action in sorted(commands, key=lambda entry: (entry[0].menu, entry[0].order)):
        keys = [key_name(key) for key in action.shortcuts()]
        if keys and command.name not in in_gestures:
            words = command.text.replace("&", "").removesuffix("…")
            groups[command.menu.partition("/")[0] or "Lessons"].append((keys[0], words))
    menus = {name: entries for name, entries in groups.items() if entries}
    return _columns({"On the canvas": GESTURES, **menus}, 3)


def about() -> str:
    """Return the version, the licence, and the credits for the libraries and the example data."""
    return (
        f"<h2>SVM Studio {__version__}</h2>"
        "<p>A workbench for support vector machines. It is free software, under the MIT License.</p>"
        + _section("Built with", LIBRARIES)
        + _section("Example data", _example_credits())
    )


def _kernel_definition(kernel: type[Kernel]) -> str:
    """Return the kernel's formula, with the names of its parameters other than γ."""
    text = f"K = {written(kernel.expression, TEXT)}"
    titles = [parameter.title for parameter in kernel.parameters if parameter.name != GAMMA.name]
    if titles:
        text += ", with " + " and ".join(title[0].lower() + title[1:] for title in titles)
    if kernel.is_local and kernel.parameter(GAMMA.name):
        text += ". The larger γ, the faster K falls with distance"
    return f"{text}."


def _example_credits() -> Entries:
    """Return each example's name and credit, from the table in the examples' CREDITS.md."""
    lines = (RESOURCES / "examples" / "CREDITS.md").read_text(encoding="utf-8").splitlines()
    credits = []
    for line in lines:
        if ".csv |" in line:
            without_links = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", line)
            _file, description, authors, licence = (cell.strip() for cell in without_links.split("|")[1:5])
            credits.append((description.split(",")[0].strip(), f"{authors}. {licence}."))
    return credits


def _section(title: str, entries: Entries) -> str:
    rows = "".join(
        f'<tr><td style="white-space: pre"><b>{escape(term)}</b>&nbsp;&nbsp;</td><td>{escape(meaning)}</td></tr>'
        for term, meaning in entries
    )
    return f'<h3>{escape(title)}</h3><table cellspacing="0" cellpadding="2">{rows}</table>'


def _columns(sections: Mapping[str, Entries], count: int) -> str:
    """Return the sections in so many columns of about the same length."""
    listed = {title: list(entries) for title, entries in sections.items()}
    entries_per_column = sum(map(len, listed.values())) / count
    columns = [""] * count
    placed = 0
    for title, entries in listed.items():
        # A section goes in the column where its middle entry falls.
        columns[int((placed + len(entries) / 2) / entries_per_column)] += _section(title, entries)
        placed += len(entries)
    cells = "".join(f'<td width="{100 // count}%" valign="top">{column}</td>' for column in columns)
    return f'<table width="100%" cellpadding="6"><tr>{cells}</tr></table>'
