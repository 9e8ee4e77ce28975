"""The lesson “The dual: only support vectors matter”."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_VIEW,
    HARD,
    hidden,
    scene,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
    rings = replace(GRID_VIEW, layers=GRID_VIEW.layers | {"ring_size"})
    return [
        scene(
            "Every point gets a multiplier",
            "The dual problem gives each point a multiplier μ ≥ 0, and builds the answer from them: β = Σμᵢyᵢxᵢ. "
            "Its maximum, [0.25|dual], equals the least ½‖β‖², which proves that both are optimal.",
            (EIGHT_POINTS, HARD, replace(rings, page="formulation")),
        ),
        scene(
            "Only those that touch can push",
            "Think of μ as a force on the margin. The KKT condition μ(y·f − 1) = 0 says that a point with"
            " room to spare has μ = 0. Just [3|support] points push: the support vectors.",
            (EIGHT_POINTS, HARD, replace(rings, selection=(1,))),
            suggestion="Click a point to see why.",
        ),
        scene(
            "The rest can go",
            "Every point with μ = 0 has been deleted, and nothing has moved: β is still ([0.5|weight_1], "
            "[0.5|weight_2]).",
            (EIGHT_POINTS.taking(EIGHT_POINTS.rows_of([1, 5, 6])), HARD, rings),
            suggestion="Add points outside the margin, on their own side. Then add one inside it.",
        ),
        scene(
            "Your turn",
            "The forces on the two sides balance: Σμᵢyᵢ = 0. Point 1 pushes from its side with μ = "
            "[1/4|given mu 1:fraction]. On the other side are point 5, with μ = [1/6|given mu 5:fraction], "
            "and point 6.",
            (EIGHT_POINTS, HARD, hidden(rings)),
            ask=(
                "What is μ for point 6? A fraction will do.",
                "mu 6",
                "It is [1/4|mu 1:fraction] − [1/6|mu 5:fraction]. Point 5 bears more, since it is more nearly "
                "opposite point 1.",
            ),
        ),
    ]
