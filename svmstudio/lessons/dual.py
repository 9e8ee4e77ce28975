"""A lesson on what the dual's solution says: the multipliers, the support vectors and the intercept."""

from dataclasses import replace

from svmstudio.lessons.authoring import EIGHT_POINTS, GRID_WINDOW, HARD, hidden, label, only, scene, step, with_layers
from svmstudio.project.scenes import CanvasLabel, Scene

SUPPORT_VECTORS = (1, 5, 6)


def _multipliers(*points: int) -> tuple[CanvasLabel, ...]:
    return tuple(label("multiplier", point, text=f"μ = {{{{mu {point}:fraction}}}}") for point in points)


def scenes() -> list[Scene]:
    view = only("field", "boundary", "margins", "band", "support", "grid", window=GRID_WINDOW, snap=True)
    support_alone = EIGHT_POINTS.taking(EIGHT_POINTS.rows_of(SUPPORT_VECTORS))
    return [
        scene(
            "The dual problem",
            r"$$\text{maximise } L_D = \sum_i \mu_i - \tfrac{1}{2}\sum_i\sum_j \mu_i \mu_j y_i y_j\, x_i^T x_j$$ "
            r"$$\text{subject to } \mu_i \ge 0 \text{ and } \sum_i \mu_i y_i = 0$$",
            (EIGHT_POINTS, HARD, view),
            layout="text",
            steps=(
                step(r"With $H_{ij} = y_i y_j\, x_i^T x_j$, this is $L_D = 1^T\mu - \tfrac{1}{2}\mu^T H \mu$."),
                step("It has one unknown for each point, and uses the points only through their **inner products**."),
            ),
            notes="Any solver of quadratic programmes can take it from here. The inner products are what will let "
            "us use kernels.",
        ),
        scene(
            "Only support vectors have μ > 0",
            r"The **Karush–Kuhn–Tucker** (KKT) conditions include $$\mu_i\,(y_i f(x_i) - 1) = 0$$",
            (EIGHT_POINTS, HARD, view),
            steps=(
                step(r"So a point outside the margin has $\mu_i = 0$.", *_multipliers(2, 3, 4, 7, 8)),
                step(
                    r"The [3|support] ringed points have $\mu_i > 0$. They are the **support vectors**, and lie on "
                    "$H_{+1}$ or $H_{-1}$.",
                    *_multipliers(*SUPPORT_VECTORS),
                ),
            ),
            suggestion="Drag another point into the margin.",
            notes=r"The converse can fail: a point on $H_{+1}$ or $H_{-1}$ may have $\mu_i = 0$. Some books call it "
            "a support vector too.",
        ),
        scene(
            "The classifier, from the multipliers",
            r"The support vectors give $$\beta = \sum_i \mu_i y_i x_i = [(0.5, 0.5)|weights]$$",
            (EIGHT_POINTS, HARD, view),
            labels=tuple(
                label("point", point, text=f"{{{{point {point}}}}}, μ = {{{{mu {point}:fraction}}}}")
                for point in SUPPORT_VECTORS
            ),
            steps=(
                step(
                    r"Take one from each class, $x_+$ and $x_-$. Then "
                    r"$$\beta_0 = -\tfrac{1}{2}(x_+ + x_-)^T\beta = [−2|intercept]$$"
                ),
                step(r"For a new point, $$f(x) = \beta_0 + \sum_i \mu_i y_i\, x_i^T x$$"),
            ),
            notes=r"Work the sum on the board: $\tfrac{1}{4}(3, 3) - \tfrac{1}{6}(2, 0) - \tfrac{1}{12}(-1, 3)$. "
            r"Some books write each $\mu_i y_i$ as one signed coefficient.",
        ),
        scene(
            "The other points do not matter",
            r"A point with $\mu_i = 0$ adds nothing to $\beta$.",
            (EIGHT_POINTS, HARD, view),
            "tools",
            steps=(step("Delete all such points, and the solution is the same.", state=(support_alone, HARD, view)),),
            readouts=("weights", "intercept"),
            suggestion="Add a point outside the margin, on its own side. Then add one inside.",
            notes="Ask for a prediction before the click. Logistic regression would move, since it uses every point.",
        ),
        scene(
            "Multipliers as forces",
            r"Let each support vector exert a force of size $\mu_i$, perpendicular to the boundary: the arrows.",
            (support_alone, HARD, with_layers(replace(view, window=(-3.0, 5.0, -1.5, 4.8)), "forces")),
            labels=_multipliers(*SUPPORT_VECTORS),
            steps=(
                step(r"The forces cancel, because $$\sum_i \mu_i y_i = 0$$"),
                step("Their torques cancel too, so the boundary neither shifts nor turns."),
            ),
            suggestion="Drag the round point along $H_{+1}$.",
            notes=r"The force is $\mu_i y_i \beta/\|\beta\|$. The torques cancel because $\sum_i \mu_i y_i x_i$ is "
            r"parallel to $\beta$.",
        ),
        scene(
            "Your turn: a missing multiplier",
            "Point 1 has moved. The support vectors are still points 1, 5 and 6. Two of their multipliers are given.",
            (EIGHT_POINTS.moving(EIGHT_POINTS.rows_of([1]), [(2, 2)]), HARD, hidden(view)),
            labels=(
                label("multiplier", 1, text="μ₁ = [1|given mu 1:fraction]"),
                label("multiplier", 5, text="μ₅ = [2/3|given mu 5:fraction]"),
                label("multiplier", 6, text="μ₆ = {{mu 6:fraction}}"),
            ),
            ask=(
                r"What is $\mu_6$?",
                "mu 6",
                r"$\sum_i \mu_i y_i = 0$, so $\mu_6 = \mu_1 - \mu_5$.",
            ),
            notes="The multipliers of each class have the same sum.",
        ),
    ]
