"""The kernel trick: inner products in feature space, without the feature map."""

from dataclasses import replace

from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.lessons.authoring import HARD, hidden, label, rbf, scene, showing, step, two_classes
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
    data = two_classes([(1, 2), (2, 1), (-1, -1), (-3, -2)], [(-1, 2), (1, -1), (3, -2), (-3, 1)])
    mapped = replace(HARD, feature_map="quadratic")
    square = replace(HARD, kernel=Polynomial(degree=2))
    view = showing("grid", snap=True, window=(-4.0, 4.0, -3.0, 3.0))
    first = label("point", 1, text="Point 1: [(1, 2)|point 1]")
    return [
        scene(
            "An explicit quadratic map",
            "Map each point to six features:\n"
            r"$$h(x) = (1, \sqrt{2}x_1, \sqrt{2}x_2,$$"
            "\n"
            r"$$x_1^2, \sqrt{2}x_1x_2, x_2^2)$$"
            "\n\nA hyperplane in those separates the classes.",
            (data, mapped, view),
            steps=(step(r"But degree $d$ in $p$ dimensions needs $\binom{p+d}{d}$ features."),),
            readouts=("width",),
            notes="Degree 5 on 64 pixels needs over 11 million features. The width is measured in feature space.",
        ),
        scene(
            "Only inner products are needed",
            r"The dual uses $h$ only in inner products:"
            "\n"
            r"$$L_D = \sum_i \mu_i - \frac{1}{2}\sum_{i,j} \mu_i\mu_j y_iy_j\langle h(x_i), h(x_j)\rangle$$",
            (data, mapped, view),
            layout="text",
            steps=(
                step(r"So does the classifier: $$f(x) = \beta_0 + \sum_i \mu_iy_i\langle h(x), h(x_i)\rangle$$"),
                step(
                    r"A **kernel** $K(x, x') = \langle h(x), h(x')\rangle$ gives that product directly. "
                    "Using $K$ in place of $h$ is the **kernel trick**."
                ),
            ),
            notes="β has as many coordinates as h, but we never need it. There is still one μ for each point.",
        ),
        scene(
            "The same boundary from a kernel",
            "Add up the six products:\n"
            r"$$\langle h(x), h(x')\rangle = (1 + \langle x, x'\rangle)^2$$",
            (data, square, view),
            steps=(
                step(
                    "For points 1 and 2, that is\n"
                    r"$$(1 + [1|across 1]\cdot[2|across 2] + [2|up 1]\cdot[1|up 2])^2 = [25|kernel 1 2]$$",
                    first,
                    label("point", 2, text="Point 2: [(2, 1)|point 2]"),
                ),
                step("We get the boundary and the width that $h$ gives, without computing $h$."),
            ),
            readouts=("width",),
            suggestion="Drag point 1 or point 2.",
            notes="The factors √2 in h are there to make this square come out. K takes p products for any degree.",
        ),
        scene(
            "The kernel matrix",
            "Row $i$ and column $j$ hold $K(x_i, x_j)$. This matrix and the labels are all that the solver needs.",
            (data, square, replace(view, page="gram", selection=(1, 2))),
            layout="view",
            steps=(step("Below it, the selected entry is computed both ways: from $K$, and from $h$."),),
            suggestion="Click another cell.",
            notes="It is also called the Gram matrix. Its size depends only on the number of points.",
        ),
        scene(
            "Common kernels",
            "| Kernel | $K(x, x')$ |\n|---|---|\n"
            r"| Linear | $\langle x, x'\rangle$ |"
            "\n"
            r"| Polynomial of degree $d$ | $(\gamma\langle x, x'\rangle + r)^d$ |"
            "\n"
            r"| Radial basis function (RBF) | $\exp(-\gamma\Vert x - x'\Vert^2)$ |"
            "\n"
            r"| Sigmoid | $\tanh(\gamma\langle x, x'\rangle + r)$ |",
            (data, square, view),
            layout="text",
            steps=(step(r"RBF is also written with a width σ, where $\gamma = 1/(2\sigma^2)$."),),
            notes="Here C is the cost and γ the kernel's scale. Some texts use them the other way round. "
            "Some write the sigmoid as 1/(1 + exp(−u)), which is (1 + tanh(u/2))/2. Neither form is always an inner "
            "product, as the next lesson explains.",
        ),
        scene(
            "The RBF kernel",
            r"$$K = \exp(-\gamma\|x - x'\|^2)$$"
            "\n\nIts feature space has infinitely many dimensions, yet $K$ is quick to compute.",
            (data, rbf(10, 0.3), view),
            "gamma",
            steps=(
                step(
                    r"Each support vector adds one term $\mu_iy_iK(x, x_i)$ to $f$. It shrinks with distance. "
                    "The shading is now the selected point's term.",
                    state=(data, rbf(10, 0.3), replace(view, layers=view.layers | {"share"}, selection=(1,))),
                ),
            ),
            suggestion="Click other points, and change γ.",
            notes="The power series of exp has terms of every degree, so h has a feature for every monomial.",
        ),
        scene(
            "Your turn",
            r"The kernel is again $K = (1 + \langle x, x'\rangle)^2$.",
            (data, square, hidden(view)),
            labels=(first, label("point", 4, text="Point 4: [(−3, −2)|point 4]")),
            ask=(
                "What is K for points 1 and 4?",
                "kernel 1 4",
                "Two products in the plane give the inner product of six features.",
            ),
            notes="The inner product is −3 − 4 = −7, and (1 − 7)² = 36.",
        ),
    ]
