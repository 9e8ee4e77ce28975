"""The lesson “Many lines: which is best?”."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_VIEW,
    GRID_WINDOW,
    HARD,
    only,
    scene,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import Candidate


def scenes() -> list[Scene]:
    lines = (Candidate((3, 4), -12), Candidate((1, 0), -2.5), Candidate((1, 2), -8))
    bare = only("numbers", "grid", window=GRID_WINDOW, hide_answer=True)
    return [
        scene(
            "Too many answers",
            "Each of these lines gets every point right, and so do infinitely many others. They disagree about new "
            "points, though. Which would you trust, and why?",
            (EIGHT_POINTS, HARD, replace(bare, candidates=lines)),
        ),
        scene(
            "Leave room for error",
            "New points will fall near the old ones, so a safe line keeps well clear of them all.",
            (EIGHT_POINTS, HARD, replace(bare, candidates=lines[2:], page="own_line")),
            suggestion="Slide and turn the line, and make its empty band as wide as you can.",
        ),
        scene(
            "Your turn",
            "A line is only as safe as its nearest point. This one has β = ([3|line_weight_1], [4|line_weight_2]) and "
            "β₀ = [−12|line_intercept], and it passes closest to point 6, at ([−1|across 6], [3|up 6]).",
            (EIGHT_POINTS, HARD, replace(bare, layers=bare.layers | {"boundary"}, candidates=lines[:1])),
            ask=(
                "How far is the line from its nearest point?",
                "line_clearance",
                "That is |f|/‖β‖ at point 6. The black line does much better.",
            ),
        ),
        scene(
            "One line is best",
            "The black line stays [1.41|half_width] from the nearest points of both classes, where the last one "
            "managed [0.6|line_clearance]. No line keeps further away. Finding it is the whole job of a support "
            "vector machine.",
            (EIGHT_POINTS, HARD, replace(GRID_VIEW, candidates=lines[:1])),
        ),
    ]
