"""The lesson “Regression”."""

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.lessons.authoring import (
    hidden,
    sample,
    scene,
    showing,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import PinnedModel


def _linear_tube(epsilon: float) -> Settings:
    return Settings(Linear(), EpsilonSVR(epsilon=epsilon))


def scenes() -> list[Scene]:
    line = sample("line", 20)
    wave = sample("wave", 40)
    small = Dataset.of([[0], [1], [2], [3], [4], [5], [6]], [0.5, 1.7, 1.8, 5, 2.8, 3.7, 3.5], ("x",), task="regress")
    return [
        scene(
            "A tube in place of a margin",
            "To predict a number, lay a tube of half-width ε = [0.25|epsilon] along the data, as flat as "
            "will do. Errors inside it are free; beyond it they cost C a unit.",
            (line, _linear_tube(0.25), showing("slack")),
            suggestion="Drag a point about inside the tube, then out.",
        ),
        scene(
            "A wider tube needs fewer points",
            "Points strictly inside the tube have no multiplier. At ε = [0.6|epsilon], just [2|support] "
            "support vectors hold it up, and it has flattened as far as they allow.",
            (line, _linear_tube(0.6), showing("slack", pinned=PinnedModel(line, _linear_tube(0.25)))),
            "epsilon",
            "cost",
            suggestion="Narrow the tube, and count again.",
        ),
        scene(
            "Kernels bend the tube",
            "The dual again uses only inner products, so any kernel will serve. With RBF the tube follows a wave.",
            (wave, Settings(RBF(0.5), EpsilonSVR(cost=3, epsilon=0.2)), showing("slack", "truth", truth="wave")),
            "gamma",
            "cost",
            "epsilon",
            suggestion="Raise γ and C, and narrow ε, until the fit leaves the true curve to chase the noise.",
        ),
        scene(
            "Your turn",
            "The fit has slope [0.5|given weight_1] and intercept [1|given intercept], and ε = "
            "[0.5|epsilon]. Point 4 has x = [3|across 4] and y = [5|target 4].",
            (small, _linear_tube(0.5), hidden(showing("slack", "numbers", "grid"))),
            ask=(
                "What is the slack of point 4?",
                "slack 4",
                "There f = [2.5|f 4], and the first ε of the error is free.",
            ),
        ),
    ]
