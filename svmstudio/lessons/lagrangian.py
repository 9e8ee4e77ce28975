"""A lesson on Lagrange multipliers, which turn the hard margin's primal problem into its dual."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_WINDOW,
    HARD,
    choice,
    hidden,
    label,
    only,
    scene,
    step,
    two_classes,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import DerivationPlace, View

TWO_POINTS = two_classes([(3, 3)], [(1, 1)])


def scenes() -> list[Scene]:
    margins = only("field", "boundary", "margins", "band", "grid", window=GRID_WINDOW, snap=True)
    close_up = replace(margins, window=(-1.0, 5.0, -0.5, 4.5))
    two_labels = (label("point", 1), label("point", 2))
    return [
        scene(
            "One constraint for each point",
            r"The **primal problem** minimises $\tfrac{1}{2}\|\beta\|^2$ subject to $$y_i f(x_i) - 1 \ge 0$$",
            (EIGHT_POINTS, HARD, margins),
            steps=(
                step(
                    "A constraint is **active** if it holds with equality. Its point is on the edge of the margin.",
                    label("point", 1, text="active: y·f = [1|margin 1]"),
                ),
                step(
                    "The others are **inactive**. We do not know in advance which are which.",
                    label("point", 2, text="inactive: y·f = [2|margin 2]"),
                ),
            ),
            notes=r"Without constraints the minimum is $\beta = 0$. So setting the derivative to 0 is not enough.",
        ),
        scene(
            "The Lagrangian",
            r"Give each constraint a **Lagrange multiplier** $\mu_i \ge 0$, "
            "and subtract their products from the objective: "
            r"$$L_P = \tfrac{1}{2}\|\beta\|^2 - \sum_i \mu_i\,(y_i f(x_i) - 1)$$",
            (EIGHT_POINTS, HARD, margins),
            layout="text",
            steps=(
                step(r"If a constraint is violated, a growing $\mu_i$ makes $L_P$ as large as we like."),
                step(r"If all of them hold, the maximum of $L_P$ over $\mu$ is $\tfrac{1}{2}\|\beta\|^2$."),
                step(
                    r"So the primal is $\min_{\beta, \beta_0} \max_{\mu} L_P$. The **dual** takes the minimum first. "
                    "For this problem, both have the same value."
                ),
            ),
            notes="The dual's value is never above the primal's: weak duality. They are equal here because the "
            "objective is convex and the constraints are linear and can be met: strong duality.",
        ),
        scene(
            "Your turn: an inactive constraint",
            r"At the solution, $\mu_i \ge 0$ maximises $$-\mu_i\,(y_i f(x_i) - 1)$$",
            (EIGHT_POINTS, HARD, margins),
            labels=(label("point", 2, text="point 2: y·f = [2|margin 2]"),),
            question=choice(
                r"What is $\mu_2$?",
                ("Zero", "One", "As large as possible"),
                "A",
                r"The bracket is positive, so any $\mu_2 > 0$ would lower $L_P$.",
            ),
            notes="This is complementary slackness: the multiplier or the bracket is 0, for every point.",
        ),
        scene(
            "From the primal to the dual",
            r"1. Set the derivatives of $L_P$ with respect to $\beta$ and $\beta_0$ to 0."
            "\n2. Substitute the results into $L_P$."
            "\n3. Maximise what is left over the multipliers."
            "\n\n"
            r"$\langle x, \beta\rangle$ is the inner product $x^T\beta$.",
            (
                EIGHT_POINTS,
                HARD,
                View(page="derivation", fills_window=True, derivation=DerivationPlace(has_numbers=False)),
            ),
            notes="Each click adds a line, with its reason. Shift+Page Down skips the rest.",
        ),
        scene(
            "Your turn: two points by hand",
            r"With one point in each class, $\sum_i \mu_i y_i = 0$ gives both the same $\mu$.",
            (TWO_POINTS, HARD, hidden(close_up)),
            labels=two_labels,
            steps=(
                step(
                    r"Call them $x_+$ and $x_-$. Then $\beta = \mu\,(x_+ - x_-)$, and "
                    r"$$L_D = 2\mu - \tfrac{1}{2}\mu^2\|x_+ - x_-\|^2$$"
                ),
            ),
            ask=(
                r"Which $\mu$ maximises $L_D$?",
                "mu 1",
                r"The derivative is 0 at $$\mu = 2/\|x_+ - x_-\|^2$$ So $\beta$ = [(0.5, 0.5)|weights].",
            ),
            notes=r"The squared distance is 8, so $L_D = 2\mu - 4\mu^2$.",
        ),
        scene(
            "What a multiplier measures",
            "The dual's maximum, [0.25|dual], equals the primal's minimum, [0.25|objective]. That proves both optimal.",
            (TWO_POINTS, HARD, close_up),
            labels=(label("multiplier", 1), label("multiplier", 2)),
            steps=(step(r"$\mu_i$ is the rate at which that minimum would fall if constraint $i$ were relaxed."),),
            suggestion=r"Drag the points closer together, and watch $\mu$ grow.",
            notes=r"Ask for $y_i f(x_i) \ge 1 - t$ at one point. For a small $t$ the minimum falls by about $\mu_i t$.",
        ),
    ]
