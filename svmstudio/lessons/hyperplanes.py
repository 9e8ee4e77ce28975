"""A lesson on linear classifiers: the sides of a hyperplane, its normal vector, and the distance from it."""

import math
from dataclasses import replace

from svmstudio.core.baselines import logistic_regression
from svmstudio.core.dataset import Dataset
from svmstudio.lessons.authoring import (
    HARD,
    dot,
    hidden,
    label,
    linear,
    note,
    only,
    sample,
    scene,
    step,
    two_classes,
    with_layers,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import Candidate

POINTS = two_classes([(2, 6), (6, 3), (8, 4), (6, 6)], [(2, 1), (0, 0), (-2, 3), (3, -1)])
"""Its boundary has β = (0.3, 0.4), whose length is 0.5, and β₀ = −2."""
WINDOW = (-3.0, 9.0, -1.8, 7.0)


def scenes() -> list[Scene]:
    return [*_in_the_plane(), _in_three_dimensions(), _logistic_threshold()]


def _in_the_plane() -> list[Scene]:
    bare = only("grid", window=WINDOW, snap=True)
    line = with_layers(bare, "field", "boundary")
    arrow = with_layers(line, "arrow")
    return [
        scene(
            "Two classes",
            r"Each training point has features $x_i$ and a label $y_i$, which is $+1$ or $-1$.",
            (POINTS, HARD, bare),
            labels=(note("y = +1", 5, 4.8), note("y = −1", 0.3, 1.6)),
            steps=(
                step("We want a rule that predicts the label of a new point."),
                step(
                    r"A **linear classifier** computes $$f(x) = \beta_0 + x^T\beta$$ and predicts the sign of $f$.",
                    state=(POINTS, HARD, line),
                ),
            ),
            notes="Ask the class where they would draw the line before you show it. How it is found comes later.",
        ),
        scene(
            "A hyperplane has two sides",
            r"The points with $f(x) = 0$ form a **hyperplane**. With two features it is a line.",
            (POINTS, HARD, line),
            labels=(note("f = 0", -1, 5.75),),
            steps=(
                step(
                    r"Where $f > 0$ we predict $+1$. Where $f < 0$ we predict $-1$.",
                    note("f > 0", 5, 4.8),
                    note("f < 0", 0.3, 1.6),
                ),
                step(
                    r"So a point is on its correct side when $y_i f(x_i) > 0$.",
                    state=(POINTS, HARD, replace(line, probe=(6.0, 2.0))),
                ),
            ),
            suggestion="Drag the diamond across the line, and watch $f$ change sign.",
            notes=r"By convention, a point with $f = 0$ is predicted to be $+1$.",
        ),
        scene(
            "β is perpendicular to the hyperplane",
            "Two points $u$ and $v$ on the line both have $f = 0$.",
            (POINTS, HARD, line),
            labels=(dot("u", 4, 2), dot("v", 0, 5)),
            steps=(
                step(r"Subtract one equation from the other: $$(u - v)^T\beta = 0$$"),
                step(
                    r"So $\beta$ = [(0.3, 0.4)|weights] is perpendicular to the line. It points to where $f$ grows.",
                    state=(POINTS, HARD, replace(arrow, probe=(6.0, 2.0))),
                ),
            ),
            suggestion=r"Drag the diamond parallel to the line, and then along $\beta$.",
            notes=r"$\beta$ is the normal vector. Changing $\beta_0$ shifts the line without turning it.",
        ),
        scene(
            "The distance from a hyperplane",
            r"A step of length 1 along $\beta$ adds $\|\beta\|$ = [0.5|norm] to $f$.",
            (POINTS, HARD, replace(line, probe=(5.0, 5.0))),
            steps=(
                step(r"So the **signed distance** of $x$ from the line is $$\frac{f(x)}{\|\beta\|}$$"),
                step(
                    "At the diamond, that is\n[1.5|probe] / [0.5|norm] = [3|probe_distance].",
                    label("distance"),
                ),
            ),
            suggestion="Drag the diamond to the other side.",
            notes=r"$f$ itself is the distance only when $\|\beta\| = 1$.",
        ),
        scene(
            "Your turn: a signed distance",
            "The line is hidden. It has\n"
            r"$\beta$ = [(0.3, 0.4)|given weights] and"
            "\n"
            r"$\beta_0$ = [−2|given intercept].",
            (POINTS, HARD, hidden(line)),
            labels=(label("point", 7), label("distance", 7)),
            ask=(
                "What is the signed distance of point 7 from the line?",
                "distance 7",
                r"There $f$ = [−1.4|f 7], and $\|\beta\|$ = [0.5|norm]. It is negative on the side of class $-1$.",
            ),
            notes=r"The usual slips are to drop the sign, and to forget to divide by $\|\beta\|$.",
        ),
    ]


def _in_three_dimensions() -> Scene:
    above = [(1, 1, 4), (4, 1, 3), (1, 4, 3), (4, 4, 2), (2, 3, 5), (4, 2, 5), (3, 5, 4), (5, 4, 4), (2, 1, 5)]
    below = [(1, 1, 1), (4, 1, 0), (1, 4, 0), (4, 4, -1), (2, 2, -1), (0, 2, 0), (3, 0, -1), (0, 4, -1), (2, 0, 1)]
    data = Dataset.of_targets(above + below, [1] * len(above) + [-1] * len(below), ("x₁", "x₂", "x₃"))
    view = only("boundary", "legend", page="lift", lift="exact", fills_window=True, camera=(-35.0, 10.0))
    return scene(
        "A plane in three dimensions",
        "With three features, the points with $f(x) = 0$ form a **plane**. It too has a class on each side.",
        (data, HARD, view),
        steps=(
            step(
                r"With $p$ features a hyperplane has $p - 1$ dimensions. The formulas stay the same: the class is "
                r"the sign of $f$, and the distance is $f/\|\beta\|$."
            ),
        ),
        suggestion="Drag to turn the picture until you see the plane edge on.",
        notes="With one feature, a hyperplane is a single point: a threshold on the number line.",
    )


def _logistic_threshold() -> Scene:
    data = sample("overlapping", 40)
    weights, intercept = logistic_regression(data.points(), data.targets)
    weights = weights.round(4)
    strict = Candidate(tuple(weights.tolist()), round(intercept - math.log(0.9 / 0.1), 4))
    view = only("logistic", window=(-2.5, 2.5, -2.3, 2.6))
    return scene(
        "The threshold of logistic regression",
        r"Logistic regression models the probability $P$ of class $+1$ by $$\log\frac{P}{1 - P} = \beta_0 + x^T\beta$$",
        (data, linear(1), view),
        steps=(
            step(
                r"Predict $+1$ where $P$ exceeds a **threshold**. "
                r"For $P = 1/2$ the left side is 0, so the boundary is a hyperplane.",
                note("P = 1/2", 0.5, -1.7),
            ),
            step(
                "A threshold of $P = 0.9$ shifts it to the parallel line A, which misclassifies the marked points.",
                note("P = 0.9", -0.2, 2.3),
                state=(data, linear(1), replace(view, candidates=(strict,))),
            ),
        ),
        notes="Linear discriminant analysis also gives a hyperplane, by assuming two normal distributions with one "
        "covariance. An SVM models no probabilities: it looks for the boundary directly.",
    )
