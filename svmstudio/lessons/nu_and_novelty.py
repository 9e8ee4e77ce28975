"""ν in place of C, and the one-class SVM."""

from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.splits import holding_out
from svmstudio.lessons.authoring import PLAIN_LAYERS, choice, hidden, only, sample, scene, showing, step
from svmstudio.project.scenes import Scene


def _two_classes(nu: float) -> Settings:
    return Settings(Linear(), NuClassification(nu))


def _one_class(nu: float, gamma: float) -> Settings:
    return Settings(RBF(gamma), OneClass(nu=nu))


def scenes() -> list[Scene]:
    overlapping = sample("nu")
    cloud = Dataset.unlabelled(sample("cloud").x)
    more = sample("cloud", 200)
    ordinary = holding_out(more.taking(more.targets > 0), 0.5, 0)
    frontier = only(*PLAIN_LAYERS)
    return [
        scene(
            "ν in place of C",
            "The **ν-SVM** replaces C with something easier to choose: a share of the points, here ν = [0.4|nu].",
            (overlapping, _two_classes(0.4), showing("slack")),
            "nu",
            steps=(
                step("At most this share have slack: [15|with_slack] of [40|training] points."),
                step("At least this share are support vectors: [17|support] of [40|training]."),
                step("It is the same model as C = [0.18|cost:2]."),
            ),
            suggestion="Raise ν, and the margin widens.",
            notes="The primal minimises ½‖β‖² − νρ + (1/n)Σξ, subject to y·f ≥ ρ − ξ, where ρ is a variable too. "
            "Divided by ρ, its solution is that of C = 1/(nρ). In regression, ν replaces ε in the same way.",
        ),
        scene(
            "Reduced convex hulls",
            "The convex hull of a class holds all the weighted means of its points. Here the two overlap.\n\n"
            r"A **reduced hull** caps each weight at $2/(\nu \cdot n)$, for $n$ points in all.",
            (overlapping, _two_classes(0.4), only("boundary", "hulls", "legend")),
            "nu",
            steps=(step("β points along the shortest line between the two reduced hulls."),),
            suggestion="Lower ν until the reduced hulls meet. Then there is no boundary.",
            notes="With the hard margin it was the whole hulls. At ν = 1, each hull here is just its class's mean.",
        ),
        scene(
            "Novelty detection",
            "These points have no labels. A **one-class SVM** draws a frontier round most of them.",
            (cloud, _one_class(0.1, 0.1), showing()),
            "nu",
            steps=(
                step(r"$$f(x) = \sum_i \mu_i K(x, x_i) - \rho$$ A point with $f < 0$ is **novel**."),
                step("At most a share ν of the training points are novel: here [7|errors] of [100|training]."),
            ),
            suggestion="Raise ν, and more points fall outside.",
            notes="Think of readings from a healthy machine: we have no examples of the faults. In feature space, the "
            "frontier is the hyperplane that separates most of the points from the origin.",
        ),
        scene(
            "γ shapes the frontier",
            "With a small γ, the frontier is smooth. Of [95|held_out] ordinary test points, drawn hollow, few fall "
            "outside it.",
            (ordinary, _one_class(0.1, 0.1), frontier),
            "gamma",
            steps=(
                step(
                    "With a large γ, it follows the training points so closely that many test points count as novel.",
                    state=(ordinary, _one_class(0.1, 6), frontier),
                ),
            ),
            readouts=("test_errors",),
            suggestion="Find the largest γ that leaves no holes.",
            notes="ν bounds the share of novel points in training only. It promises nothing about new points.",
        ),
        scene(
            "Your turn",
            "A one-class SVM is fitted to these [100|training] points, with ν = [0.25|nu].",
            (cloud, _one_class(0.25, 0.1), hidden(showing())),
            question=choice(
                "How many support vectors must it have?",
                ("At most 25", "Exactly 25", "At least 25", "At least 75"),
                "C",
                r"The multipliers add up to ν times the number of points, and none is above 1. "
                "This fit has [27|support] support vectors.",
            ),
            notes="Every novel point has μ = 1. So the same sum shows that at most νn points are novel.",
        ),
    ]
