"""From f to a probability: Platt's sigmoid, its reliability, and thresholds."""

from dataclasses import replace

from svmstudio.core.tuning.splits import holding_out
from svmstudio.lessons.authoring import choice, label, linear, only, sample, scene, step
from svmstudio.project.scenes import Scene
from svmstudio.project.view import Probabilities

SIGN_OF_F = only("field", "boundary", "legend")
PROBABLE = replace(SIGN_OF_F, probabilities=Probabilities())
LABELLED = (20, 22, 31)
"""A point far on each side of the boundary, and one near it."""


def scenes() -> list[Scene]:
    few = sample("overlapping", 40, 1.0)
    many = holding_out(sample("overlapping", 600, 1.0), 0.5, 0)
    model = linear(1)
    return [
        scene(
            "f is not a probability",
            "The sign of $f$ gives the class. Its size says how far a point is from the boundary, but not how often "
            "such a point is classed correctly.",
            (few, model, SIGN_OF_F),
            labels=tuple(label("point", point, text=f"f = {{{{f {point}:2}}}}") for point in LABELLED),
            notes="Logistic regression estimates a probability. The hinge loss estimates only which class is likelier.",
        ),
        scene(
            "Platt's sigmoid",
            r"Pass $f$ through a sigmoid: $$P(+1) = \frac{1}{1 + e^{Af + B}}$$",
            (few, model, replace(PROBABLE, page="testing", tab="sigmoid")),
            layout="view",
            steps=(
                step(
                    "A and B are fitted to values of $f$ from **cross-validation**. Values from training would make "
                    "the probabilities overconfident."
                ),
            ),
            notes="This is logistic regression on the one feature f. A is negative, so P rises with f.",
        ),
        scene(
            "A probability at every point",
            "The shading is now the probability of class +1.",
            (few, model, PROBABLE),
            labels=tuple(label("point", point, text=f"P = {{{{probability {point}:2}}}}") for point in LABELLED),
            steps=(step("The dashed line $P = 1/2$ is where $Af + B = 0$. It need not be the boundary $f = 0$."),),
            suggestion="Drag a point deep into the other class. The probabilities move towards a half.",
            notes="Between the two lines, the sign of f and the likelier class disagree.",
        ),
        scene(
            "Are they reliable?",
            "Group the [300|held_out] test points by their predicted probability. In each group, count the share that "
            "really is of class +1.\n\nReliable probabilities lie near the diagonal.",
            (many, model, replace(PROBABLE, page="testing", tab="reliability")),
            layout="view",
            notes="Each bar is a confidence interval, so a small group may stray far by chance.",
        ),
        scene(
            "Choosing a threshold",
            "Suppose that missing a +1 costs more than a false alarm.",
            (few, model, PROBABLE),
            steps=(
                step(
                    "Then lower the **threshold** on $P$ at which +1 is predicted. Fewer are missed, and there are "
                    "more false alarms. The SVM is not fitted again.",
                    state=(few, model, replace(PROBABLE, probabilities=Probabilities(0.3))),
                ),
            ),
            notes="Think of screening for a disease. Each threshold is one point of the ROC curve.",
        ),
        scene(
            "Your turn",
            "Missing a +1 costs four times as much as a false alarm. A right answer costs nothing.",
            (few, model, PROBABLE),
            question=choice(
                "Which threshold gives the least expected cost?",
                ("0.2", "0.25", "0.5", "0.8"),
                "A",
                "Predicting +1 is wrong with probability $1 - P$, and predicting −1 with probability $P$. The expected "
                "costs are equal where $1 - P$ is four times $P$.",
            ),
            notes="In general, the threshold is the cost of a false alarm over the sum of the two costs.",
        ),
    ]
