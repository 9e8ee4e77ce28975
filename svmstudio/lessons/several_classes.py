"""Several classes from two-class machines: one-vs-one and one-vs-rest."""

from dataclasses import replace

from svmstudio.core.multiclass import Sides
from svmstudio.lessons.authoring import choice, linear, only, rbf, sample, scene, showing, step
from svmstudio.project.scenes import Scene

REGIONS = only("field", "boundary", "legend")


def scenes() -> list[Scene]:
    three = sample("three_clusters")
    five = sample("five_clusters")
    by_pairs = linear(1)
    by_class = replace(by_pairs, multiclass="ovr")
    return [
        scene(
            "One machine for each pair",
            "An SVM separates two classes, and here are [3|classes].",
            (three, by_pairs, only("legend")),
            steps=(
                step(
                    "**One-vs-one** fits a machine to A and B alone,",
                    state=(three, by_pairs, showing(machine=Sides(0, 1))),
                ),
                step("another to A and C,", state=(three, by_pairs, showing(machine=Sides(0, 2)))),
                step("and a third to B and C.", state=(three, by_pairs, showing(machine=Sides(1, 2)))),
            ),
            notes="Each machine ignores the third class. All of them share one kernel and one C.",
        ),
        scene(
            "The machines vote",
            "Each machine votes for one of its two classes. The class with the most votes wins.",
            (three, by_pairs, REGIONS),
            steps=(step("In the hatched triangle, each class gets one vote. A tie goes to the first class, A."),),
            suggestion="Drag a point near the middle, and watch the triangle change.",
            notes="Three lines seldom meet in one point, so there is nearly always a tie somewhere.",
        ),
        scene(
            "One machine for each class",
            "**One-vs-rest** fits A against all the other points, and likewise B and C.",
            (three, by_class, showing(machine=Sides(None, 0))),
            steps=(
                step(
                    "The class with the largest $f$ wins. That also decides the hatched places, which no machine "
                    "claims, or several do.",
                    state=(three, by_class, REGIONS),
                ),
            ),
            notes="The machines are fitted apart, so nothing makes their values of f comparable.",
        ),
        scene(
            "A class in the middle",
            "No line separates class C from all the rest, so linear one-vs-rest does badly.",
            (five, by_class, REGIONS),
            steps=(
                step(
                    "A line does separate C from each other class. One-vs-one works.", state=(five, by_pairs, REGIONS)
                ),
                step(
                    "So does one-vs-rest with the RBF kernel.",
                    state=(five, replace(rbf(3, 0.5), multiclass="ovr"), REGIONS),
                ),
            ),
            readouts=("errors",),
            notes="Point to class C, in the middle.",
        ),
        scene(
            "Your turn",
            "With [5|classes] classes, one-vs-one fits these machines.",
            (five, by_pairs, showing(page="pairs")),
            layout="view",
            question=choice(
                "How many does it fit for the ten digits?",
                ("10", "20", "45", "90"),
                "C",
                "$k$ classes make $k(k - 1)/2$ pairs. Each machine is small, since it sees only two classes.",
            ),
            notes="One-vs-rest needs only ten, but each is fitted to all the points.",
        ),
    ]
