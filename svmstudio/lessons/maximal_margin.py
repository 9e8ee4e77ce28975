"""The lesson “The maximal margin”."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_VIEW,
    GRID_WINDOW,
    HARD,
    hidden,
    only,
    scene,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import PinnedModel


def scenes() -> list[Scene]:
    width = replace(GRID_VIEW, layers=GRID_VIEW.layers | {"width"})
    return [
        scene(
            "Fix the scale",
            "Doubling β and β₀ gives the same line, so we are free to choose their size. Choose it so that the "
            "nearest points have f = ±1. They then lie on the dashed lines H₊₁ and H₋₁, and every point has y·f ≥ 1.",
            (EIGHT_POINTS, HARD, GRID_VIEW),
        ),
        scene(
            "A wide margin is a short β",
            "From H₋₁ to H₊₁, f climbs by 2, so the width is 2/‖β‖: here [2.83|width]. To widen the "
            "margin, minimise ½‖β‖² while keeping y·f ≥ 1.",
            (EIGHT_POINTS, HARD, width),
            suggestion="Drag point 1 towards the other class, and watch β grow.",
        ),
        scene(
            "The gap between two hulls",
            "Stretch a rubber band round each class. The shortest bridge between the two is [2.83|width] "
            "long, exactly the margin's width, and the boundary cuts it in half.",
            (
                EIGHT_POINTS,
                HARD,
                only("boundary", "margins", "hulls", "numbers", "legend", window=GRID_WINDOW, snap=True),
            ),
            suggestion="Drag a point until the hulls meet.",
        ),
        scene(
            "Your turn",
            "Point 1 has moved to ([2|across 1], [2|up 1]), and the grey line is the boundary from before. Picture "
            "the two hulls, and the bridge between them.",
            (
                EIGHT_POINTS.moving(EIGHT_POINTS.rows_of([1]), [(2, 2)]),
                HARD,
                hidden(replace(width, pinned=PinnedModel(EIGHT_POINTS, HARD))),
            ),
            ask=(
                "How wide is the margin now? A decimal will do.",
                "width",
                "The bridge runs from point 1 to the edge between points 5 and 6. Half the width means twice the β.",
            ),
        ),
    ]
