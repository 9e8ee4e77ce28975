"""Lessons 10 to 13: choosing a model, losses, regression and data with many features."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.examples import real_example
from svmstudio.lessons.authoring import (
    HARD,
    PLAIN_LAYERS,
    POSITIVE,
    SLACK_VIEW,
    WITH_STRAY,
    hidden,
    linear,
    only,
    rbf,
    sample,
    scene,
    showing,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import PinnedModel

DIGIT_SUPPORT_VECTORS = (
    75, 94, 106, 109, 117, 118, 121, 127, 148, 160, 175, 178, 181,
    186, 229, 251, 280, 289, 298, 319, 320, 326, 336, 344, 345,
)  # fmt: skip
"""Point numbers. They are listed so that opening the lesson needs no solve; a test checks them."""


def overfitting() -> list[Scene]:
    data = holding_out(sample("moons", 160, 0.45, seed=1), 0.5, 0)
    view = only(*PLAIN_LAYERS)
    return [
        scene(
            "A perfect score",
            "With γ = [100|gamma] the model makes [0|errors] errors on its [80|training] training points. But the "
            "hollow points were kept from it, and it gets [29|test_errors] of those [80|held_out] wrong. It has "
            "overfitted.",
            (data, rbf(10, 100), view),
            "gamma",
        ),
        scene(
            "Too stiff, too supple",
            "At γ = [0.01|gamma] it is too stiff instead, with [6|errors] training errors and "
            "[11|test_errors] test errors.",
            (data, rbf(10, 0.01), replace(view, page="testing")),
            "gamma",
            "cost",
            suggestion="Raise γ slowly. The training score climbs to the top; the test score peaks and falls.",
        ),
        scene(
            "Choose without peeking",
            "Tuning on the test points would spoil them as a test. So split the training points into "
            "[5|folds] folds, and score each with a model fitted on the others.",
            (data, rbf(10, 20), replace(view, page="tuning")),
            "gamma",
            "cost",
            suggestion="Click a few cells, and then the best.",
        ),
        scene(
            "Your turn",
            "Cross-validation chose C = [1.67|cost] and γ = [0.695|gamma]. Only now do we look at the test "
            "points, and only once.",
            (data, rbf(1.67, 0.695), replace(view, page="testing")),
            ask=(
                "How many test points does it get wrong?",
                "test_errors",
                "That is the figure to report, since nothing was fitted or chosen to suit it.",
            ),
        ),
    ]


def losses() -> list[Scene]:
    mixed = sample("overlapping", 40)
    far = mixed.adding([(4.5, 0.5)], POSITIVE)
    return [
        scene(
            "Slack is a loss",
            "A point's slack is max(0, 1 − y·f), the hinge loss. So an SVM minimises Σ hinge + λ‖β‖²: a "
            "loss plus a penalty, with λ = 1/(2C).",
            (WITH_STRAY, linear(1, trade_off="penalty"), replace(SLACK_VIEW, page="losses", selection=(9,))),
            "cost",
            suggestion="Drag point 9, and watch it climb the hinge.",
        ),
        scene(
            "The hinge's relatives",
            "We would like to count errors, but a step gives an optimiser no slope to follow. The other curves stand "
            "in for it. Of those, only the hinge is exactly 0 beyond y·f = 1, which is why most μ are 0.",
            (mixed, linear(1), showing(page="losses")),
            "cost",
        ),
        scene(
            "Who gets a say",
            "A far point has no say in the SVM, a whisper in logistic regression, whose loss never quite "
            "reaches 0, and a loud voice in LDA, which uses the class's mean.",
            (far, linear(1), only("boundary", "margins", "support", "legend", "logistic", "lda", selection=(41,))),
            suggestion="Drag the selected point about on its own side.",
        ),
        scene(
            "Your turn",
            "Here β = ([0.5|given weight_1], [0.5|given weight_2]) and β₀ = [−2|given intercept]. Point "
            "9, of class +1, is at ([0|across 9], [1|up 9]). All the other points have y·f ≥ 1.",
            (WITH_STRAY, linear(1), hidden(SLACK_VIEW)),
            ask=(
                "What is the total hinge loss?",
                "total_slack",
                "It all comes from point 9, where y·f = [−1.5|margin 9]. A count of errors would be [1|errors].",
            ),
        ),
    ]


def _linear_tube(epsilon: float) -> Settings:
    return Settings(Linear(), EpsilonSVR(epsilon=epsilon))


def regression() -> list[Scene]:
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


def digits() -> list[Scene]:
    data = holding_out(real_example("digits").data, 0.3, 0)
    reduced = data.taking(data.test | np.isin(data.ids, DIGIT_SUPPORT_VECTORS))
    view = showing(projection="margin")
    return [
        scene(
            "A picture is a point",
            "A scan of a handwritten three or eight has [64|features] pixels, so it is a point in [64|features] "
            "dimensions. We cannot draw that, but we can place each scan by its f(x). A flat boundary separates all "
            "[250|training] that were fitted.",
            (data, HARD, view),
        ),
        scene(
            "The hard cases decide",
            "Only [25|support] of the scans are support vectors: the threes most like eights, and the "
            "eights most like threes. The rest could be thrown away.",
            (data, HARD, replace(view, page="pictures")),
            suggestion="Click a scan to find its point.",
        ),
        scene(
            "Does it read new handwriting?",
            "With so many dimensions, separating the training points is easy, and proves little. The wide"
            " margin is what helps: of [107|held_out] unseen scans, it misreads [3|test_errors].",
            (data, HARD, replace(view, page="testing")),
            "kernel",
            "gamma",
            "degree",
            suggestion="Another kernel.",
        ),
        scene(
            "Your turn",
            "It misread [3|given test_errors] of the [107|held_out] test scans. Now keep only its support"
            " vectors for training, and fit again.",
            (reduced, HARD, hidden(replace(view, page="testing"))),
            ask=(
                "How many test scans will it misread now?",
                "test_errors",
                "The same ones, since it is the same model: [25|training] scans hold all that it learnt.",
            ),
        ),
    ]
