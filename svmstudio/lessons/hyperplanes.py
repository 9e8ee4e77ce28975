"""The lesson “Hyperplanes, sides and distance”."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    HARD,
    hidden,
    only,
    scene,
    two_classes,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
    data = two_classes([(2, 6), (6, 3), (8, 4), (6, 6)], [(2, 1), (0, 0), (-2, 3), (3, -1)])
    view = only("field", "boundary", "grid", "numbers", window=(-3.0, 9.0, -1.8, 7.0), snap=True)
    arrow = replace(view, layers=view.layers | {"arrow"})
    return [
        scene(
            "A line has two sides",
            "This line is where f(x) = β₀ + xᵀβ is 0. On one side f is positive, and we say class +1; on "
            "the other it is negative, and we say −1.",
            (data, HARD, replace(view, probe=(6.0, 1.0))),
            suggestion="Drag the diamond across the line, and watch f change sign.",
        ),
        scene(
            "β points straight across",
            "Here β = ([0.3|weight_1], [0.4|weight_2]) and β₀ = [−2|intercept]. The vector β stands at "
            "right angles to the line, and points to where f grows.",
            (data, HARD, replace(arrow, probe=(4.0, 4.0))),
            suggestion="Drag the diamond along the line, and then along the arrow.",
        ),
        scene(
            "From f to a distance",
            "Each unit that you walk along β adds ‖β‖ = [0.5|norm] to f. So f/‖β‖ is the distance from the line, with "
            "a sign for the side. At the diamond f = [1.5|probe], which puts it [3|probe_distance] units away.",
            (data, HARD, replace(arrow, probe=(5.0, 5.0))),
        ),
        scene(
            "Your turn",
            "The line is hidden, but you know it: β = ([0.3|given weight_1], [0.4|given weight_2]) and β₀"
            " = [−2|given intercept]. Point 7 is at ([−2|across 7], [3|up 7]).",
            (data, HARD, hidden(arrow)),
            ask=(
                "What is the signed distance of point 7 from the line?",
                "distance 7",
                "There f = [−1.4|f 7], and ‖β‖ = [0.5|norm]. The minus sign puts it on the side of class −1.",
            ),
        ),
    ]
