"""The lesson “A gallery of kernels”."""

from dataclasses import replace

from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.settings import Settings
from svmstudio.lessons.authoring import (
    PLAIN_LAYERS,
    hidden,
    linear,
    only,
    rbf,
    sample,
    scene,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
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
