"""Explicit feature maps: classes that no line separates can be separated in more dimensions."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.lessons.authoring import HARD, PLAIN_LAYERS, choice, hidden, linear, only, sample, scene, showing, step
from svmstudio.project.scenes import Scene

LIFT = showing(page="lift", lift="exact", fills_window=True)


def _circle() -> Dataset:
    """Return the circle's points. None is near its rim or far outside, so the lifted gap is large enough to see."""
    data = sample("circle", 130)
    radii = np.hypot(*(data.points() - 0.5).T)
    data = data.taking((np.abs(radii - 0.2) > 0.035) & (radii < 0.34))
    return Dataset.of(data.x, data.y)


def scenes() -> list[Scene]:
    on_a_line = Dataset.of_targets([[-3], [-2], [-1], [0], [1], [2], [3]], [1, 1, -1, -1, -1, 1, 1], ("x",))
    circle = _circle()
    plane = showing("truth", truth="circle", window=(0.12, 0.88, 0.12, 0.88))
    bowl = replace(HARD, feature_map="x1, x2, (x1 - 0.5)^2 + (x2 - 0.5)^2")
    return [
        scene(
            "Add a feature",
            "With one feature, a linear boundary is a single threshold. "
            "None separates these classes, or even the three marked points.",
            (on_a_line, HARD, showing()),
            steps=(
                step(
                    "Map each $x$ to $h(x) = (x, x^2)$. In this **feature space**, a line separates them.",
                    state=(on_a_line, replace(HARD, feature_map="x1, x1^2"), LIFT),
                ),
            ),
            suggestion="Press **Lift** to watch the points move.",
            notes="Ask for a feature that would help before you show the square. The SVM itself does not change.",
        ),
        scene(
            "Classes that no line separates",
            "Class −1 lies inside a circle, and class +1 outside it. Their convex hulls overlap.",
            (circle, HARD, plane),
            question=choice(
                "What would give no errors?",
                ("A smaller cost", "More features", "A larger cost"),
                "B",
                "Slack allows errors, but the boundary stays straight.",
            ),
            notes="The circle has centre (0.5, 0.5) and radius 0.2. A point in both hulls proves that no line will do.",
        ),
        scene(
            "The circle becomes a line",
            r"The circle has centre $(\frac{1}{2}, \frac{1}{2})$ and radius $r$. Multiplied out, it is"
            "\n"
            r"$$x_1^2 - x_1 + x_2^2 - x_2 = r^2 - \frac{1}{2}$$",
            (circle, HARD, hidden(plane)),
            steps=(
                step(
                    "Take $x_1^2 - x_1$ and $x_2^2 - x_2$ as the two features. "
                    "The equation is now linear, and a line separates the classes.",
                    state=(circle, replace(HARD, feature_map="x1^2 - x1, x2^2 - x2"), LIFT),
                ),
            ),
            notes="With r = 0.2, the right side is −0.46. The fitted line is close to this one.",
        ),
        scene(
            "The points on a bowl",
            "Or keep $x_1$ and $x_2$, and add a third feature: the squared distance from the centre. "
            "The points now lie on a bowl.",
            (circle, bowl, replace(LIFT, camera=(-20.0, 16.0))),
            layout="view",
            steps=(
                step(
                    "Seen from the side, class −1 is below a **plane**, and class +1 is above it.",
                    state=(circle, bowl, replace(LIFT, camera=(-8.0, 3.0))),
                ),
            ),
            suggestion="Drag the picture to turn it.",
            notes="The bowl is a paraboloid. The solid curve is where the plane cuts it, and directly below that "
            "curve is the boundary in x₁ and x₂.",
        ),
        scene(
            "Linear in h, curved in x",
            "We need not know the centre. Use all the squares and the features:\n"
            r"$$h = (x_1^2, x_2^2, \sqrt{2}x_1, \sqrt{2}x_2, 1)$$",
            (circle, replace(HARD, feature_map="circle"), plane),
            steps=(step(r"The SVM fits $f = \beta_0 + h(x)^T\beta$. Here its boundary $f = 0$ is an ellipse."),),
            readouts=("errors",),
            suggestion="Drag a support vector.",
            notes="Some books write Φ for h. This map has no term x₁x₂, so the ellipse's axes are those of the plot.",
        ),
        scene(
            "Your turn",
            r"In feature space the gap is narrow, so separating the classes needs a large $\|\beta\|$. "
            "Here C = [10|cost].\n\n"
            "There are [18|negatives] points inside and [37|positives] outside.",
            (
                circle,
                replace(linear(10), feature_map="circle"),
                hidden(only(*PLAIN_LAYERS, "errors", window=plane.window)),
            ),
            "cost",
            question=choice(
                "Which are misclassified?",
                ("The inner class", "The outer class", "None"),
                "A",
                "At this C, slack on the smaller class costs least. Raise C to separate them.",
            ),
            notes="A good feature map still needs a suitable C. After the answer, raise C until the ellipse returns.",
        ),
    ]
