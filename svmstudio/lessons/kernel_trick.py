"""The lesson “The kernel trick”."""

from dataclasses import replace

from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.lessons.authoring import (
    HARD,
    hidden,
    rbf,
    scene,
    showing,
    two_classes,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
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
