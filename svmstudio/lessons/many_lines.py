"""A lesson on why, of all the separating lines, the one with the widest margin is chosen."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_WINDOW,
    HARD,
    dot,
    label,
    only,
    scene,
    step,
    with_layers,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import Candidate

LINE = Candidate((3, 4), -12)
BARE_LINES = (
    Candidate((3000, 4000), -12000, widened=False),
    Candidate((1000, 0), -2500, widened=False),
    Candidate((1000, 2000), -8000, widened=False),
)
"""At this scale their margins are too thin to see."""


def scenes() -> list[Scene]:
    bare = only("grid", window=GRID_WINDOW)
    first_line = replace(bare, candidates=BARE_LINES[:1])
    three_lines = replace(bare, candidates=BARE_LINES)
    one_line = replace(bare, candidates=(LINE,))
    return [
        scene(
            "Many lines separate the classes",
            "The classes are **linearly separable** if some line has every point on its correct side. Line A does.",
            (EIGHT_POINTS, HARD, first_line),
            steps=(
                step("So do B and C, and infinitely many others.", state=(EIGHT_POINTS, HARD, three_lines)),
                step(
                    "They disagree about new points, such as the one marked. Which would you trust?",
                    dot("new point?", 5, 0.5),
                ),
            ),
            notes="Take a vote. The training error cannot decide, since it is 0 for all three. The perceptron stops "
            "at whichever separating line it meets first.",
        ),
        scene(
            "The margin of a line",
            "New points will fall near the training points. A line that passes close to one is likely to "
            "misclassify its neighbours.",
            (EIGHT_POINTS, HARD, replace(bare, candidates=(Candidate((1, 2), -8),))),
            steps=(
                step(
                    "The shaded band is as wide as it can be without covering a point. It is the line's "
                    "**margin**, and $M$ is the distance to the nearest point.\nHere $M$ = [0.447|line_clearance].",
                ),
            ),
            suggestion="Point at the line, and drag its handles. Make $M$ large, but keep the classes separated.",
            notes="Let a student try. $M$ is half of the band's width.",
        ),
        scene(
            "Your turn: the margin of line A",
            "Line A now has\n"
            r"$\beta$ = ([3|line_weight_1], [4|line_weight_2]) and $\beta_0$ = [−12|line_intercept]."
            "\nIts nearest point is point 6.",
            (EIGHT_POINTS, HARD, one_line),
            labels=(label("point", 6), label("line_distance", 6, text="M")),
            ask=(
                "What is the distance $M$ from the line to point 6?",
                "line_clearance",
                r"It is $|f|/\|\beta\|$ at point 6.",
            ),
            notes=r"There $f = -3 + 12 - 12 = -3$, and $\|\beta\| = 5$.",
        ),
        scene(
            "One line has the widest margin",
            "Line A has $M$ = [0.6|line_clearance].",
            (EIGHT_POINTS, HARD, one_line),
            steps=(
                step(
                    "This one does better:\n$M$ = [1.41|half_width]. It is the **maximal margin hyperplane**: no other "
                    "separating line is as far from its nearest point.",
                    label("distance", 1, text="M = [1.41|half_width]"),
                    state=(EIGHT_POINTS, HARD, with_layers(one_line, "boundary", "band", "field")),
                ),
                step("A **support vector machine** (SVM) finds this line."),
            ),
            suggestion="Drag line A by its handles, and try to do better.",
            notes="It is unique, and equally far from both classes. Otherwise a shift would widen its margin.",
        ),
    ]
