"""Several classes from two-class machines: one-vs-one and one-vs-rest."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.multiclass import Sides
from svmstudio.lessons.authoring import PLAIN_LAYERS, choice, linear, note, only, sample, scene, showing, step
from svmstudio.project.scenes import Scene

COLOURS = ("blue", "orange", "green", "pink", "brown")
"""The classes' names. Letters would clash with the cost C, and with the choices of a question."""
REGIONS = only(*PLAIN_LAYERS)


def _pinwheel() -> Dataset:
    """Return three long classes, each a third of a turn from the last. Their votes tie in a large triangle."""
    arm = np.array([-0.6 + 1.5j, 0 + 1.9j, 0.5 + 1.5j, 1 + 2.1j, 1.4 + 1.6j, 1.9 + 2j, 2.3 + 1.5j, 2.8 + 1.8j])
    points = np.concatenate([arm * np.exp(2j * np.pi * turn / 3) for turn in range(3)])
    x = np.column_stack([points.real, points.imag]).round(1) + 0.0
    return Dataset.of(x, np.repeat(range(3), len(arm)), class_names=COLOURS[:3])


def scenes() -> list[Scene]:
    three = _pinwheel()
    five = replace(sample("five_clusters"), class_names=COLOURS)
    four = replace(five.taking(five.y < 4), class_names=COLOURS[:4])
    by_pairs = linear(10)
    by_class = replace(by_pairs, multiclass="ovr")
    return [
        scene(
            "One machine for each pair",
            "An SVM separates two classes. What if there are more?",
            (three, by_pairs, only("legend")),
            steps=(
                step(
                    "**One-vs-one** fits a machine to blue and orange alone.",
                    state=(three, by_pairs, showing(machine=Sides(0, 1))),
                ),
                step("Another separates blue from green.", state=(three, by_pairs, showing(machine=Sides(0, 2)))),
                step("A third separates orange from green.", state=(three, by_pairs, showing(machine=Sides(1, 2)))),
            ),
            notes="Each machine ignores the third class. All of them share one kernel and one C.",
        ),
        scene(
            "The machines vote",
            "Each machine votes for one of its two classes. The class with the most votes wins.",
            (three, by_pairs, REGIONS),
            steps=(
                step(
                    "In the hatched triangle, each class gets one vote. A tie goes to the first class, blue.",
                    note("tie", 0, 0),
                ),
            ),
            suggestion="Drag a point towards the middle, and watch the triangle change.",
            notes="Three lines seldom meet in one point, so there is nearly always a tie somewhere.",
        ),
        scene(
            "One machine for each class",
            "**One-vs-rest** fits one machine for blue against all the rest, one for orange, and one for green.",
            (three, by_class, showing(machine=Sides(None, 0))),
            steps=(
                step(
                    "The class with the largest $f$ wins. That also decides the hatched places, where no machine has "
                    r"$f \geq 0$, or several do.",
                    state=(three, by_class, REGIONS),
                ),
            ),
            notes="The machines are fitted apart, so nothing makes their values of f comparable.",
        ),
        scene(
            "A class in the middle",
            "No line separates green from all the rest. With one-vs-rest, its machine has $f < 0$ everywhere, so all "
            "of its region is hatched.",
            (five, replace(linear(1), multiclass="ovr"), REGIONS),
            steps=(
                step(
                    "A line does separate green from each other class. So one-vs-one has no such trouble.",
                    state=(five, linear(1), REGIONS),
                ),
            ),
            readouts=("errors",),
            notes="Green's machine has β = 0 and f = −1 everywhere. It wins only where the other four are lower still. "
            "The RBF kernel would also mend this.",
        ),
        scene(
            "Your turn",
            "With [4|classes] classes, one-vs-one fits these machines.",
            (four, linear(1), showing(page="pairs")),
            layout="view",
            question=choice(
                "How many does it fit for the ten digits?",
                ("15", "45", "90", "100"),
                "B",
                "$k$ classes make $k(k - 1)/2$ pairs. Each machine is small, since it sees only two classes.",
            ),
            notes="One-vs-rest needs only ten, but each is fitted to all the points.",
        ),
    ]
