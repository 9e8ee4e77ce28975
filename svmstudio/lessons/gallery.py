"""Several kernels on one sample, whose true boundary is known."""

from dataclasses import replace

from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.sigmoid import Sigmoid
from svmstudio.core.settings import Settings
from svmstudio.lessons.authoring import PLAIN_LAYERS, choice, hidden, linear, only, rbf, sample, scene, step
from svmstudio.project.scenes import Scene

USUAL_GAMMA = 1 / 1.5


def scenes() -> list[Scene]:
    data = sample("known_boundary", 100)
    view = only(*PLAIN_LAYERS, "truth", truth="known_boundary")
    return [
        scene(
            "The linear kernel",
            "Each class was generated on one side of the dotted curve, with noise. "
            "That curve is the **true boundary**: on new points, no classifier does better on average.",
            (data, linear(1), view),
            "cost",
            steps=(step("A straight line cannot follow it."),),
            readouts=("errors",),
            suggestion="Change C. The boundary stays straight.",
            notes="The classes overlap, so even the true boundary makes errors. With real data we never know it.",
        ),
        scene(
            "Polynomial kernels",
            r"$$K = (1 + \langle x, x'\rangle)^d$$"
            "\n\nThe boundary is where a polynomial of degree $d$ in $x_1$ and $x_2$ is zero. "
            "Here $d$ = [3|degree].",
            (data, Settings(Polynomial(degree=3)), view),
            "degree",
            steps=(
                step(
                    "A higher degree allows more shapes, even where there are no points.",
                    state=(data, Settings(Polynomial(degree=4)), view),
                ),
                step(
                    "It also follows the noise more closely.",
                    state=(data, Settings(Polynomial(degree=5)), view),
                ),
            ),
            readouts=("errors",),
            suggestion="Raise the degree, and zoom out.",
            notes="The steps show degrees 3, 4 and 5. Fewer training errors do not prove a better model.",
        ),
        scene(
            "The RBF kernel: changing γ",
            r"$$K = \exp(-\gamma\|x - x'\|^2)$$"
            "\n\nWith a moderate γ, the boundary is close to the true one.",
            (data, rbf(1, USUAL_GAMMA), view),
            "gamma",
            steps=(
                step("A **small γ** makes it almost straight.", state=(data, rbf(1, 0.001), view)),
                step("A **large γ** makes it follow single points.", state=(data, rbf(1, 20), view)),
            ),
            readouts=("errors",),
            notes="Where the kernel is written exp(−‖x − x′‖²/c), a small c is our large γ.",
        ),
        scene(
            "The RBF kernel: changing C",
            "Now γ stays at [0.667|gamma:3].\n\nA **small C** makes slack cheap, and the boundary is smooth.",
            (data, rbf(0.01, USUAL_GAMMA), view),
            "cost",
            steps=(
                step(
                    "A **large C** makes slack expensive, and the boundary bends to fit the noise.",
                    state=(data, rbf(1000, USUAL_GAMMA), view),
                ),
            ),
            readouts=("errors",),
            notes="C and γ both control how closely the model fits, so they must be chosen together.",
        ),
        scene(
            "The sigmoid kernel",
            r"$$K = \tanh(\gamma\langle x, x'\rangle + r)$$"
            "\n\nIt makes $f$ a neural network with one hidden layer.",
            (data, Settings(Sigmoid(0.1), CSVC(cost=10)), view),
            steps=(step("Here it is not a valid kernel, and fits worse than a line."),),
            readouts=("errors",),
            notes="Its matrix has negative eigenvalues, so the solution is a KKT point, not proved optimal.",
        ),
        scene(
            "Your turn",
            "With γ = [1000|gamma], $K$ is almost 0 unless two points nearly coincide.",
            (data, rbf(1, 1000), hidden(replace(view, layers=view.layers | {"support"}))),
            readouts=("support", "errors"),
            question=choice(
                "How many points are support vectors?",
                ("All of them", "About half", "Two"),
                "A",
                "Each needs its own term to be classified. The model has not learnt the curve.",
            ),
            notes="There are no training errors, yet between the points f is almost constant. This is overfitting.",
        ),
        scene(
            "Ten models on the same points",
            "",
            (data, rbf(1, USUAL_GAMMA), replace(view, page="gallery")),
            layout="view",
            notes="Ask which is closest to the dotted curve, and which has the best training accuracy. They differ, "
            "so training accuracy cannot choose the model. The next lesson shows what can.",
        ),
    ]
