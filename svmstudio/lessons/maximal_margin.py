"""A lesson on the hard margin: the canonical scale, the width 2/‖β‖, the primal problem and the convex hulls."""

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_WINDOW,
    HARD,
    hidden,
    label,
    only,
    scene,
    step,
    with_layers,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
    line = only("field", "boundary", "grid", window=GRID_WINDOW, snap=True)
    margins = with_layers(line, "margins", "band")
    hulls = only("boundary", "margins", "hulls", window=GRID_WINDOW, snap=True)
    moved = EIGHT_POINTS.moving(EIGHT_POINTS.rows_of([1]), [(2, 2)])
    return [
        scene(
            "Maximise the margin",
            r"If $\|\beta\| = 1$, then $y_i f(x_i)$ is the distance of point $i$ from the boundary. "
            "It is negative on the wrong side.",
            (EIGHT_POINTS, HARD, line),
            steps=(
                step(
                    r"So maximise $M$, subject to $\|\beta\| = 1$ and $$y_i f(x_i) \ge M$$ for every point.",
                    label("distance", 1, text="M"),
                    label("distance", 5, text="M"),
                    label("distance", 6, text="M"),
                    state=(EIGHT_POINTS, HARD, with_layers(line, "band")),
                ),
                step(r"The constraint $\|\beta\| = 1$ makes this hard to solve. Another scale is easier."),
            ),
            notes="The vectors of length 1 form a sphere, which is not a convex set.",
        ),
        scene(
            "Choose the scale of β",
            r"Multiplying $\beta$ and $\beta_0$ by the same positive number leaves the boundary where it is.",
            (EIGHT_POINTS, HARD, line),
            steps=(
                step(
                    r"Choose the scale that gives the nearest points $f = {\pm}1$. They lie on the dashed lines "
                    "$H_{+1}$ and $H_{-1}$.",
                    label("point", 1, text="f = [1|f 1]"),
                    label("point", 5, text="f = [−1|f 5]"),
                    label("point", 6, text="f = [−1|f 6]"),
                    state=(EIGHT_POINTS, HARD, margins),
                ),
                step(r"Now every point has $$y_i f(x_i) \ge 1$$", label("point", 3, text="f = [2.5|f 3]")),
            ),
            notes=r"This is the canonical scale. It amounts to $\|\beta\| = 1/M$. One scale serves both classes, "
            "because the best boundary is equally far from each.",
        ),
        scene(
            "The width is 2/‖β‖",
            r"Go from $x_-$ on $H_{-1}$ along $\beta$ to $x_+$ on $H_{+1}$. Call the distance $d$: "
            r"$$x_+ - x_- = d\,\beta/\|\beta\|$$",
            (EIGHT_POINTS, HARD, margins),
            labels=(label("width", text="d"),),
            steps=(
                step(r"On the way, $f$ rises by 2: $$(x_+ - x_-)^T\beta = 2$$"),
                step(r"So $d\,\|\beta\| = 2$, and $$d = \frac{2}{\|\beta\|} = [2.83|width]$$"),
            ),
            notes=r"$\beta/\|\beta\|$ is the unit normal, and $\beta^T\beta = \|\beta\|^2$. The word margin is used "
            r"for the width $d$, for $M = d/2$, and for a point's $y_i f(x_i)$, so say which you mean.",
        ),
        scene(
            "A wide margin is a small ‖β‖",
            r"To maximise $2/\|\beta\|$, $$\text{minimise } \tfrac{1}{2}\|\beta\|^2$$ "
            r"$$\text{subject to } y_i f(x_i) \ge 1$$",
            (EIGHT_POINTS, HARD, with_layers(margins, "width")),
            labels=(label("point", 1, text="point 1"),),
            steps=(step("This is a convex **quadratic programme**. For separable classes it has one solution."),),
            readouts=("norm", "width"),
            suggestion="Drag point 1 towards the other class.",
            notes="Squaring and halving do not move the minimum, and they make the derivative simple. "
            "This is called the hard margin, since no point may enter it.",
        ),
        scene(
            "The distance between the convex hulls",
            "The **convex hull** of a class is the smallest convex set that contains its points.",
            (EIGHT_POINTS, HARD, only("hulls", window=GRID_WINDOW, snap=True)),
            steps=(
                step(
                    "The shortest segment between the hulls is as long as the margin is wide: [2.83|width]. "
                    "The boundary is its perpendicular bisector.",
                    state=(EIGHT_POINTS, HARD, hulls),
                ),
            ),
            suggestion="Drag a point until the hulls overlap.",
            notes="The classes are linearly separable exactly when their hulls do not meet.",
        ),
        scene(
            "Your turn: the width",
            "Point 1 has moved closer to the other class. Think of the two convex hulls, and of the shortest "
            "segment between them.",
            (moved, HARD, hidden(with_layers(margins, "width"))),
            labels=(label("point", 1), label("point", 5), label("point", 6)),
            ask=(
                "How wide is the margin now?",
                "width",
                "It is the distance from point 1 to the edge between points 5 and 6.",
            ),
            notes=r"That edge lies on $x_1 + x_2 = 2$, so the distance is $2/\sqrt{2}$. The width has halved, and "
            r"$\beta$ has doubled.",
        ),
    ]
