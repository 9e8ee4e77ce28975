"""A lesson on slack variables, which let points enter the margin or cross the boundary."""

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_WINDOW,
    HARD,
    POSITIVE,
    WITH_STRAY,
    hidden,
    label,
    linear,
    only,
    scene,
    step,
    with_layers,
)
from svmstudio.project.scenes import Scene

THREE_SLACKS = EIGHT_POINTS.adding([(-1, 1), (5, 0)], POSITIVE)


def scenes() -> list[Scene]:
    view = only("field", "boundary", "margins", "band", "slack", "grid", window=GRID_WINDOW, snap=True)
    return [
        scene(
            "No line separates these classes",
            "Point 9 is of class $+1$, but lies inside the other class's convex hull.",
            (WITH_STRAY, HARD, with_layers(view, "hulls")),
            labels=(label("point", 9, text="point 9"),),
            steps=(step("While the hulls overlap, no line separates the classes. The hard margin has no solution."),),
            suggestion="Drag point 9 towards its own class, until the hulls no longer meet.",
            notes="Real classes nearly always overlap. One mislabelled point is enough.",
        ),
        scene(
            "Slack variables",
            r"Give each point a **slack** $\xi_i \ge 0$, and ask only for $$y_i f(x_i) \ge 1 - \xi_i$$",
            (WITH_STRAY, linear(1), view),
            steps=(
                step(
                    r"Point 9 has $y \cdot f$ = [−1.5|margin 9], so it needs $\xi_9$ = [2.5|slack 9].",
                    label("slack", 9),
                ),
                step(
                    r"Slack is in units of $f$. The red line to $H_{+1}$ has length"
                    "\n"
                    r"$\xi_9/\|\beta\|$ = [3.54|slack_distance 9]."
                ),
            ),
            suggestion="Drag point 9 towards its own class.",
            notes=r"Slack is measured from the point's own edge of the margin, not from the boundary. One unit of "
            r"$\xi$ is the half-width $M$. So with $\|\beta\| = 1$, the constraint is $y_i f(x_i) \ge M(1 - \xi_i)$.",
        ),
        scene(
            "What the slack says about a point",
            r"$\xi = 0$: on or outside its edge of the margin.",
            (THREE_SLACKS, linear(1), view),
            labels=(label("slack", 3),),
            steps=(
                step(r"$0 < \xi < 1$: inside the margin, but correctly classified.", label("slack", 5)),
                step(r"$\xi > 1$: misclassified.", label("slack", 9)),
                step(
                    r"Each error has $\xi \ge 1$, so $\sum_i \xi_i$ "
                    "is an upper bound on the number of training errors."
                ),
            ),
            readouts=("total_slack", "errors"),
            notes=r"At $\xi = 1$ the point is on the boundary. Minimising the number of errors itself is NP-hard.",
        ),
        scene(
            "A budget for slack",
            r"With unlimited slack any line would do. So find the widest margin with $$\sum_i \xi_i \le t$$",
            (WITH_STRAY, linear(1, trade_off="budget", budget=2.5), view),
            "cost",
            labels=(label("slack", 9),),
            steps=(
                step(
                    "A larger budget allows a wider margin.",
                    label("slack", 5),
                    state=(WITH_STRAY, linear(1, trade_off="budget", budget=4.0), view),
                ),
            ),
            readouts=("total_slack", "width"),
            suggestion="Lower $t$ until there is no solution.",
            notes="At most $t$ training points can be misclassified. Some books call this budget C, which works the "
            "opposite way to the cost C of the next lesson. These points need a budget of at least 2.5.",
        ),
        scene(
            "Your turn: a slack",
            "Point 9, of class $+1$, has moved. The solution has\n"
            r"$\beta$ = [(0.5, 0.5)|given weights] and $\beta_0$ = [−2|given intercept].",
            (EIGHT_POINTS.adding([(-1, 1)], POSITIVE), linear(1), hidden(view)),
            labels=(label("point", 9), label("slack", 9)),
            ask=(
                "How much slack does point 9 need?",
                "slack 9",
                r"It has $y \cdot f$ = [−2|margin 9], and $\xi = 1 - y \cdot f$.",
            ),
            notes="The usual slip is to measure from the boundary, which gives 2.",
        ),
    ]
