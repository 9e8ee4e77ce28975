"""The lesson “When no line separates”."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_VIEW,
    HARD,
    POSITIVE,
    SLACK_VIEW,
    WITH_STRAY,
    hidden,
    linear,
    scene,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
    budget = linear(1, trade_off="budget", budget=4.0)
    return [
        scene(
            "One point spoils it",
            "Point 9 belongs to class +1, but it lies inside the other class's hull. No line can separate"
            " them, so there is no hard margin at all.",
            (WITH_STRAY, HARD, GRID_VIEW),
            suggestion="Drag point 9 out, and see when a solution returns.",
        ),
        scene(
            "Allow some slack",
            "Let a point fall short of its H by ξ, and ask only for y·f ≥ 1 − ξ. With ξ below 1 it is "
            "inside the margin; above 1, on the wrong side. Point 9 needs ξ = [2.5|slack 9].",
            (WITH_STRAY, linear(1), replace(SLACK_VIEW, selection=(9,))),
            suggestion="Drag it, and watch its red line.",
        ),
        scene(
            "Slack on a budget",
            "Free slack would make any line acceptable, so we ration it: find the widest margin with Σξ ≤"
            " t. A budget of [4|total_slack] buys a width of [7.6|width].",
            (WITH_STRAY, budget, SLACK_VIEW),
            "cost",
            suggestion="Change t. Too small a budget has no solution.",
        ),
        scene(
            "Your turn",
            "Point 9, of class +1, is now at ([1|across 9], [1|up 9]). The solution has β = ([0.5|given "
            "weight_1], [0.5|given weight_2]) and β₀ = [−2|given intercept].",
            (EIGHT_POINTS.adding([(1, 1)], POSITIVE), linear(1), hidden(SLACK_VIEW)),
            ask=(
                "How much slack ξ does point 9 need?",
                "slack 9",
                "Its y·f is [−1|margin 9], and ξ = 1 − y·f. It stands on the other class's H.",
            ),
        ),
    ]
