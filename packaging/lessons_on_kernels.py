"""Lessons 7 to 13: kernels, choosing among them, and other uses of the same idea."""

from dataclasses import replace

import numpy as np

from lesson_parts import HARD, hidden, linear, only, rbf, sample, scene, showing, two_classes
from lessons_on_margins import SLACK, STRAY
from svmstudio.core.arrays import Vector
from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.kernels import Kernel
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.files.examples import real_example
from svmstudio.project.scenes import Scene
from svmstudio.project.view import Layer, PinnedModel

PLAIN: tuple[Layer, ...] = ("field", "boundary", "legend")
"""Where the shape of the boundary is the point, rings and margins would only crowd it."""


def lifting() -> list[Scene]:
    data = sample("circle", 90)
    # Leaving the rim clear gives the lifted points a margin that can be seen.
    data = data.taking(np.abs(np.hypot(*(data.x - 0.5).T) - 0.2) > 0.03)
    data = Dataset.of(data.x, data.y)
    lifted, view = replace(HARD, feature_map="circle"), showing("truth", truth="circle")
    return [
        scene(
            "No line will do",
            "Class −1 lies inside a circle, and class +1 all round it. There is no noise here, so slack is not the "
            "cure. The trouble is that our boundary has to be straight. Try: press H to let the solver confirm it.",
            (data, HARD, hidden(view)),
        ),
        scene(
            "Lift the points",
            "The circle is x₁² − x₁ + x₂² − x₂ = [−0.46|circle]: curved in x, but linear once the squares count as "
            "features. Lift the points onto a bowl, and a flat plane cuts off the inner class. Try: drag to turn it.",
            (data, lifted, replace(view, page="lift", lift="exact")),
        ),
        scene(
            "Flat up there, curved down here",
            "Give every point its squares as extra features, and fit an ordinary linear SVM. Its flat boundary comes "
            "back to the plane as a curve, with [0|errors] errors. Try: add points near the rim to improve the fit.",
            (data, lifted, view),
        ),
        scene(
            "Your turn",
            "The lifted gap is thin, so a β that spans it must be long, and ½‖β‖² is costly. At C = [10|cost], "
            "slack is cheaper. There are [12|negatives] points inside the circle and [67|positives] outside.",
            (data, linear(10, feature_map="circle"), hidden(view)),
            "cost",
            "hard_margin",
            ask=(
                "How many points will be misclassified?",
                "errors",
                "It gives up the whole inner class. Raise C to win it back: a good map still needs a suitable C.",
            ),
        ),
    ]


def kernel_trick() -> list[Scene]:
    data = two_classes([(1, 2), (2, 1), (-1, -1), (-3, -2)], [(-1, 2), (1, -1), (3, -2), (-3, 1)])
    square = Settings(Kernel("poly", 1.0, 2, 1.0), hard_margin=True)
    view = showing("numbers", "grid", snap=True, window=(-4.0, 4.0, -3.0, 3.0))
    return [
        scene(
            "The long way",
            "Map each point to [6|monomials] coordinates, h = (1, √2x₁, √2x₂, x₁², x₂², √2x₁x₂), and these classes "
            "separate, with a width of [3.68|width]. But the dual uses h only through the products ⟨h(x), h(x′)⟩.",
            (data, replace(HARD, feature_map="quadratic"), view),
        ),
        scene(
            "The short cut",
            "Multiply out, and ⟨h(x), h(x′)⟩ is just K = (1 + ⟨x, x′⟩)². For points 1 and 2 both ways give "
            "[25|kernel 1 2]. We get the same boundary without ever working out h. Try: pick another pair.",
            (data, square, replace(view, layers=view.layers - {"legend"}, page="gram", selection=(1, 2))),
        ),
        scene(
            "Infinitely many features",
            "The RBF kernel exp(−γ‖x − x′‖²) stands for an h with no end, yet costs no more. Each support vector adds "
            "one bump to f, and the shading is that of point 1. Try: click other points, and change γ.",
            (data, rbf(10, 0.3), replace(view, layers=view.layers | {"share"}, selection=(1,))),
            "gamma",
        ),
        scene(
            "Your turn",
            "Back to K = (1 + ⟨x, x′⟩)². Point 1 is at ([1|across 1], [2|up 1]), and point 4 is at "
            "([−3|across 4], [−2|up 4]).",
            (data, square, hidden(view)),
            ask=(
                "What is K for points 1 and 4?",
                "kernel 1 4",
                "That is an inner product of [6|monomials] coordinates, for the price of one in the plane.",
            ),
        ),
    ]


def gallery() -> list[Scene]:
    data, view = sample("known_boundary", 100), only(*PLAIN, "truth", truth="known_boundary")
    return [
        scene(
            "A known truth",
            "These points were scattered about a known curve, so for once we can see what a model ought to find. A "
            "straight line is too stiff to follow it, and makes [16|errors] errors. Try: change C. It will not bend.",
            (data, linear(1), view),
            "cost",
        ),
        scene(
            "Polynomials bend",
            "Degree [3|degree] can turn twice, and makes [10|errors] errors. Try: raise the degree, then zoom out. Far "
            "from the data, a polynomial does as it pleases.",
            (data, Settings(Kernel("poly", 1.0, 3, 1.0)), view),
            "degree",
            "cost",
        ),
        scene(
            "Side by side",
            "Here are the same points under many kernels. Several quite different ones come close to the truth, and "
            "one kernel, RBF, can be both good and useless. Try: click a picture to see it large.",
            (data, rbf(1, 1 / 1.5), replace(view, page="gallery")),
            "gamma",
            "cost",
        ),
        scene(
            "Your turn",
            "With γ = [1000|gamma], each point's bump has died away before it reaches the next point. So none of these "
            "[100|training] points can count on a neighbour to lift it to y·f = 1.",
            (data, rbf(1, 1000), hidden(replace(view, layers=view.layers | {"support"}))),
            "gamma",
            ask=(
                "How many support vectors will there be?",
                "support",
                "All of them. There are [0|errors] training errors, yet it has learnt nothing of the curve.",
            ),
        ),
    ]


def overfitting() -> list[Scene]:
    data, view = holding_out(sample("moons", 160, 0.45, seed=1), 0.5, 0), only(*PLAIN)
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
            "At γ = [0.01|gamma] it is too stiff instead, with [6|errors] training errors and [11|test_errors] test "
            "errors. Try: raise γ slowly. The training score climbs to the top; the test score peaks and falls.",
            (data, rbf(10, 0.01), replace(view, page="testing")),
            "gamma",
            "cost",
        ),
        scene(
            "Choose without peeking",
            "Tuning on the test points would spoil them as a test. So split the training points into [5|folds] folds, "
            "and score each with a model fitted on the others. Try: click a few cells, and then the best.",
            (data, rbf(10, 20), replace(view, page="tuning")),
            "gamma",
            "cost",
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
    far = mixed.adding([(4.5, 0.5)], [1])
    return [
        scene(
            "Slack is a loss",
            "A point's slack is max(0, 1 − y·f), the hinge loss. So an SVM minimises Σ hinge + λ‖β‖²: a loss plus a "
            "penalty, with λ = 1/(2C). Try: drag point 9, and watch it climb the hinge.",
            (STRAY, linear(1, trade_off="penalty"), replace(SLACK, page="losses", selection=(9,))),
            "cost",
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
            "A far point has no say in the SVM, a whisper in logistic regression, whose loss never quite reaches 0, "
            "and a loud voice in LDA, which uses the class's mean. Try: drag the selected point about on its own side.",
            (far, linear(1), only("boundary", "margins", "support", "legend", "logistic", "lda", selection=(41,))),
        ),
        scene(
            "Your turn",
            "Here β = ([0.5|weight_1], [0.5|weight_2]) and β₀ = [−2|intercept]. Point 9, of class +1, is at "
            "([0|across 9], [1|up 9]). All the other points have y·f ≥ 1.",
            (STRAY, linear(1), hidden(SLACK)),
            ask=(
                "What is the total hinge loss?",
                "total_slack",
                "It all comes from point 9, where y·f = [−1.5|margin 9]. A count of errors would be [1|errors].",
            ),
        ),
    ]


def regression() -> list[Scene]:
    line, wave = sample("line", 20), sample("wave", 40)
    small = Dataset.of([[0], [1], [2], [3], [4], [5], [6]], [0.5, 1.7, 1.8, 5, 2.8, 3.7, 3.5], ("x",), task="regress")
    return [
        scene(
            "A tube in place of a margin",
            "To predict a number, lay a tube of half-width ε = [0.25|epsilon] along the data, as flat as will do. "
            "Errors inside it are free; beyond it they cost C a unit. "
            "Try: drag a point about inside the tube, then out.",
            (line, linear(1, epsilon=0.25), showing("slack")),
        ),
        scene(
            "A wider tube needs fewer points",
            "Points strictly inside the tube have no multiplier. At ε = [0.6|epsilon], just [2|support] support "
            "vectors hold it up, and it has flattened as far as they allow. Try: narrow the tube, and count again.",
            (line, linear(1, epsilon=0.6), showing("slack", pinned=PinnedModel(line, linear(1, epsilon=0.25)))),
            "epsilon",
            "cost",
        ),
        scene(
            "Kernels bend the tube",
            "The dual again uses only inner products, so any kernel will serve. With RBF the tube follows a wave. "
            "Try: raise γ and C, and narrow ε, until the fit leaves the true curve to chase the noise.",
            (wave, rbf(3, 0.5, epsilon=0.2), showing("slack", "truth", truth="wave")),
            "gamma",
            "cost",
            "epsilon",
        ),
        scene(
            "Your turn",
            "The fit has slope [0.5|weight_1] and intercept [1|intercept], and ε = [0.5|epsilon]. Point 4 has "
            "x = [3|across 4] and y = [5|target 4].",
            (small, linear(1, epsilon=0.5), hidden(showing("slack", "numbers", "grid"))),
            ask=(
                "What is the slack of point 4?",
                "slack 4",
                "There f = [2.5|f 4], and the first ε of the error is free.",
            ),
        ),
    ]


def digits() -> list[Scene]:
    data, view = holding_out(real_example("digits").data, 0.3, 0), showing(projection="margin")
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
            "Only [25|support] of the scans are support vectors: the threes most like eights, and the eights most "
            "like threes. The rest could be thrown away. Try: click a scan to find its point.",
            (data, HARD, replace(view, page="pictures")),
        ),
        scene(
            "Does it read new handwriting?",
            "With so many dimensions, separating the training points is easy, and proves little. The wide margin is "
            "what helps: of [107|held_out] unseen scans, it misreads [3|test_errors]. Try: another kernel.",
            (data, HARD, replace(view, page="testing")),
            "kernel",
            "gamma",
            "degree",
        ),
        scene(
            "Your turn",
            "It misread [3|test_errors] of the [107|held_out] test scans. Now keep only its support vectors for "
            "training, and fit again.",
            (data.taking(data.test | (_multipliers(data) > 0)), HARD, hidden(replace(view, page="testing"))),
            ask=(
                "How many test scans will it misread now?",
                "test_errors",
                "The same ones, since it is the same model: [25|training] scans hold all that it learnt.",
            ),
        ),
    ]


def _multipliers(data: Dataset) -> Vector:
    solution = fit(data, HARD).solution
    assert solution is not None
    return solution.mu
