"""Mercer's condition: how to disprove a kernel, and how to prove one."""

from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.settings import Settings
from svmstudio.lessons.authoring import EIGHT_POINTS, choice, only, rbf, scene, step, two_classes
from svmstudio.project.scenes import Scene

EIGENVALUES = only(page="gram", shows_validity=True)


def _typed(formula: str) -> Settings:
    return Settings(typed_kernel(formula)())


def scenes() -> list[Scene]:
    two_points = two_classes([(0, 0)], [(2, 0)])
    three_points = two_classes([(0, 0)], [(2, 0), (1, 0)])
    parabola = _typed("max(0, 1 - norm(x - z)^2/4)")
    valid = (EIGHT_POINTS, rbf(1, 0.1), EIGENVALUES)
    return [
        scene(
            "Mercer's condition",
            r"A kernel must be an inner product in some feature space: $$K(x, x') = \langle h(x), h(x') \rangle$$",
            valid,
            layout="text",
            steps=(
                step(
                    "Then for the kernel matrix $K$ of any points, and any vector $c$, "
                    r"$$c^T K c = \left\| \sum_i c_i h(x_i) \right\|^2 \geq 0$$"
                ),
                step(
                    "The converse holds too. A symmetric $K$ is **valid** exactly when its matrix is positive "
                    "semi-definite on *every* set of points."
                ),
            ),
            notes="This is what makes the dual concave, so that any KKT point is a global maximum.",
        ),
        scene(
            "Look at the eigenvalues",
            "A symmetric matrix is positive semi-definite when none of its eigenvalues is negative.\n\n"
            "Here are those of the RBF kernel on [8|training] points.",
            valid,
            "gamma",
            layout="view",
            suggestion="Change γ. The eigenvalues move, but none turns negative.",
            notes="With a large γ the matrix nears the identity, and with a small γ a matrix of ones.",
        ),
        scene(
            "A counter-example",
            r"The squared distance $\|x - x'\|^2$ is not a kernel. Two points that are [2|between 1 2] apart show it."
            "\n\nOne eigenvalue is negative. Its eigenvector $c = (1, -1)$ gives $c^T K c < 0$.",
            (two_points, _typed("norm(x - z)^2"), EIGENVALUES),
            layout="view",
            notes="The diagonal is 0, so each h(x) would have length 0. Then every inner product would be 0 too.",
        ),
        scene(
            "Examples never prove it",
            "This function falls from 1 to 0 as the distance grows. On two points, no eigenvalue is negative.",
            (two_points, parabola, EIGENVALUES),
            layout="view",
            steps=(
                step(
                    "Add a third point halfway between them, and one is. It is **not** a valid kernel.",
                    state=(three_points, parabola, EIGENVALUES),
                ),
            ),
            notes="Take a vote before the click. K is max(0, 1 − ‖x − x′‖²/4), and c = (2, 2, −3) gives cᵀKc = −1. "
            "The sigmoid kernel fails in the same way, on some data only.",
        ),
        scene(
            "Rules that do prove it",
            "From valid kernels, these are valid too:\n\n- sums\n- products and whole powers\n- positive multiples\n"
            "- exponentials",
            (EIGHT_POINTS, _typed("(1 + dot(x, z))^2"), EIGENVALUES),
            "formula",
            layout="view",
            suggestion="Change the + in the formula to −.",
            notes="Start from the inner product and a positive constant. A sum concatenates two feature maps, and "
            "a product multiplies their coordinates in pairs. RBF is exp(2γ⟨x, x′⟩) times g(x)g(x′), where "
            "g(x) = exp(−γ‖x‖²) is a map to one feature. So it is valid.",
        ),
        scene(
            "Your turn",
            "$K_1$ and $K_2$ are valid kernels.",
            valid,
            layout="text",
            question=choice(
                "Which of these may fail to be valid?",
                ("$K_1 + 2K_2$", "$K_1 K_2$", r"$\exp(K_1)$", "$K_1 - K_2$"),
                "D",
                "Take $K_2 = 2K_1$. The difference is $-K_1$, which turns every positive eigenvalue negative.",
            ),
            notes="Ask for the rule that proves each of the other three.",
        ),
    ]
