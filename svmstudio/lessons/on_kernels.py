"""Lessons 7 to 9: feature maps and kernels."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.settings import Settings
from svmstudio.lessons.authoring import (
    HARD,
    PLAIN_LAYERS,
    hidden,
    linear,
    only,
    rbf,
    sample,
    scene,
    showing,
    two_classes,
)
from svmstudio.project.scenes import Scene


def lifting() -> list[Scene]:
    data = sample("circle", 90)
    # Leaving the rim clear gives the lifted points a margin that can be seen.
    data = data.taking(np.abs(np.hypot(*(data.points() - 0.5).T) - 0.2) > 0.03)
    data = Dataset.of(data.x, data.y)
    lifted = replace(HARD, feature_map="circle")
    view = showing("truth", truth="circle")
    return [
        scene(
            "No line will do",
            "Class −1 lies inside a circle, and class +1 all round it. There is no noise here, so slack "
            "is not the cure. The trouble is that our boundary has to be straight.",
            (data, HARD, hidden(view)),
            suggestion="Press H to let the solver confirm it.",
        ),
        scene(
            "Lift the points",
            "The circle is x₁² − x₁ + x₂² − x₂ = a constant: curved in x, but linear once the squares"
            " count as features. Lift the points onto a bowl, and a flat plane cuts off the inner class.",
            (data, lifted, replace(view, page="lift", lift="exact", camera=(-35.0, 6.0))),
            layout="view",
            suggestion="Drag to turn it.",
        ),
        scene(
            "Flat up there, curved down here",
            "Give every point its squares as extra features, and fit an ordinary linear SVM. Its flat "
            "boundary comes back to the plane as a curve, with [0|errors] errors.",
            (data, lifted, view),
            suggestion="Add points near the rim to improve the fit.",
        ),
        scene(
            "Your turn",
            "The lifted gap is thin, so a β that spans it must be long, and ½‖β‖² is costly. At C = [10|cost], "
            "slack is cheaper. There are [12|negatives] points inside the circle and [67|positives] outside.",
            (data, replace(linear(10), feature_map="circle"), hidden(view)),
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
    square = replace(HARD, kernel=Polynomial(degree=2))
    view = showing("numbers", "grid", snap=True, window=(-4.0, 4.0, -3.0, 3.0))
    return [
        scene(
            "The long way",
            "Map each point to six coordinates, h = (1, √2x₁, √2x₂, x₁², x₂², √2x₁x₂), and these classes "
            "separate, with a width of [3.68|width]. But the dual uses h only through the products ⟨h(x), h(x′)⟩.",
            (data, replace(HARD, feature_map="quadratic"), view),
        ),
        scene(
            "The short cut",
            "Multiply out, and ⟨h(x), h(x′)⟩ is just K = (1 + ⟨x, x′⟩)². For points 1 and 2 both ways "
            "give [25|kernel 1 2]. We get the same boundary without ever working out h.",
            (data, square, replace(view, layers=view.layers - {"legend"}, page="gram", selection=(1, 2))),
            suggestion="Pick another pair.",
        ),
        scene(
            "Infinitely many features",
            "The RBF kernel exp(−γ‖x − x′‖²) stands for an h with no end, yet costs no more. Each support"
            " vector adds one bump to f, and the shading is that of point 1.",
            (data, rbf(10, 0.3), replace(view, layers=view.layers | {"share"}, selection=(1,))),
            "gamma",
            suggestion="Click other points, and change γ.",
        ),
        scene(
            "Your turn",
            "Back to K = (1 + ⟨x, x′⟩)². Point 1 is at ([1|across 1], [2|up 1]), and point 4 is at "
            "([−3|across 4], [−2|up 4]).",
            (data, square, hidden(view)),
            ask=(
                "What is K for points 1 and 4?",
                "kernel 1 4",
                "That is an inner product of six coordinates, for the price of one in the plane.",
            ),
        ),
    ]


def gallery() -> list[Scene]:
    data = sample("known_boundary", 100)
    view = only(*PLAIN_LAYERS, "truth", truth="known_boundary")
    return [
        scene(
            "A known truth",
            "These points were scattered about a known curve, so for once we can see what a model ought "
            "to find. A straight line is too stiff to follow it, and makes [16|errors] errors.",
            (data, linear(1), view),
            "cost",
            suggestion="Change C. It will not bend.",
        ),
        scene(
            "Polynomials bend",
            "Degree [3|degree] can turn twice, and makes [10|errors] errors.",
            (data, Settings(Polynomial(degree=3)), view),
            "degree",
            "cost",
            suggestion="Raise the degree, then zoom out. Far from the data, a polynomial does as it pleases.",
        ),
        scene(
            "Side by side",
            "Here are the same points under many kernels. Several quite different ones come close to the "
            "truth, and one kernel, RBF, can be both good and useless.",
            (data, rbf(1, 1 / 1.5), replace(view, page="gallery")),
            layout="view",
            suggestion="Click a picture to see it large.",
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
