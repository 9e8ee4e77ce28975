"""The lesson “Lifting the circle”."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.lessons.authoring import (
    HARD,
    hidden,
    linear,
    sample,
    scene,
    showing,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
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
