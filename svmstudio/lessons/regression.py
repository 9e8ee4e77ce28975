"""Support vector regression: the ε-tube, its multipliers, and kernels."""

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.lessons.authoring import hidden, label, sample, scene, showing, step
from svmstudio.project.scenes import Scene


def _linear_tube(epsilon: float) -> Settings:
    return Settings(Linear(), EpsilonSVR(epsilon=epsilon))


def scenes() -> list[Scene]:
    line = sample("line", 20, 0.45).adding([(-1.0,)], 1.5)
    wave = sample("wave", 40)
    small = Dataset.of([[0], [1], [2], [3], [4], [5], [6]], [0.5, 1.7, 1.8, 5, 2.8, 3.7, 3.5], ("x",), task="regress")
    view = showing("slack")
    return [
        scene(
            "A tube in place of a margin",
            "Now $y$ is a number. We fit $f(x)$ with a **tube** that reaches ε = [0.4|epsilon] above and below it. "
            "An error inside the tube costs nothing.",
            (line, _linear_tube(0.4), view),
            steps=(step(r"Outside it, the slack ξ is the vertical distance to the tube.", label("slack", 21)),),
            suggestion="Drag a point within the tube, and then out of it.",
            notes="Least squares would move with every point. This fit ignores the points strictly inside the tube.",
        ),
        scene(
            "The ε-insensitive loss",
            "A point's loss is its slack:\n"
            r"$$\xi = \max(0, |y - f(x)| - \varepsilon)$$"
            "\n\nIt grows linearly, so an outlier counts less than in least squares.",
            (line, _linear_tube(0.4), showing(page="losses")),
            "epsilon",
            layout="view",
            steps=(step("The fit minimises\n" r"$$\frac{1}{2}\|\beta\|^2 + C\sum_i \xi_i$$"),),
            notes="The first term prefers a flat f. With the penalty written as (λ/2)‖β‖², C is 1/λ.",
        ),
        scene(
            "Support vectors in regression",
            "A point strictly inside the tube has a multiplier of 0. "
            "The support vectors are on its edge or outside it.",
            (line, _linear_tube(0.4), view),
            "epsilon",
            labels=(label("multiplier", 10), label("multiplier", 21)),
            steps=(
                step(
                    "A wider tube usually has fewer support vectors, and allows a flatter line.",
                    state=(line, _linear_tube(0.9), view),
                ),
            ),
            readouts=("support",),
            suggestion="Make the tube narrow.",
            notes="Each point has two multipliers, one for each edge, and at most one is not 0. "
            "The label shows their difference, which is positive above the fit and negative below it.",
        ),
        scene(
            "Regression with a kernel",
            "The dual again uses only inner products, so any kernel can be used. With RBF, the tube follows a curve.",
            (wave, Settings(RBF(0.5), EpsilonSVR(cost=3, epsilon=0.2)), showing("slack", "truth", truth="wave")),
            "gamma",
            "cost",
            "epsilon",
            suggestion="Raise γ and C, and lower ε, until the fit follows the noise.",
            notes="The dotted curve is the true one. Choose γ, C and ε by cross-validation, as for classes.",
        ),
        scene(
            "Your turn",
            "The fit has slope [0.5|given weight_1] and intercept [1|given intercept], and ε = [0.5|epsilon].",
            (small, _linear_tube(0.5), hidden(showing("slack", "grid"))),
            labels=(label("point", 4, text="Point 4: x = [3|across 4], y = [5|target 4]"),),
            ask=(
                "What is the slack of point 4?",
                "slack 4",
                r"There $f = [2.5|f 4]$, and the slack is $|y - f| - \varepsilon$.",
            ),
            notes="A common mistake is to forget ε, and answer 2.5.",
        ),
    ]
