"""Overfitting, underfitting, and choosing C and γ without the test points."""

from dataclasses import replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.tuning.splits import holding_out
from svmstudio.lessons.authoring import PLAIN_LAYERS, choice, hidden, only, rbf, sample, scene, step
from svmstudio.project.scenes import Scene

NOISE = 0.45


def _with_new_test_points(training: Dataset) -> Dataset:
    """Return the training points with test points that no earlier scene has shown."""
    new = sample("moons", 80, NOISE, seed=2)
    both = Dataset.of_targets(np.vstack([training.points(), new.points()]), np.append(training.targets, new.targets))
    return replace(both, test=np.arange(len(both)) >= len(training))


def scenes() -> list[Scene]:
    split = holding_out(sample("moons", 160, NOISE, seed=1), 0.5, 0)
    training = split.taking(~split.test)
    view = only(*PLAIN_LAYERS, "errors", window=(-3.6, 3.6, -2.6, 2.6))
    chosen = rbf(1.67, 0.695)
    return [
        scene(
            "Overfitting",
            "With γ = [100|gamma], the model makes [0|errors] errors on its [80|training] training points.",
            (training, rbf(10, 100), view),
            steps=(
                step(
                    "The [80|held_out] hollow points were held out of the fit. "
                    "It misclassifies [29|test_errors] of them.",
                    state=(split, rbf(10, 100), view),
                ),
                step("It has fitted the noise in the training points. This is **overfitting**."),
            ),
            notes="Before the next step, ask whether this is a good model. Both sets come from the same distribution.",
        ),
        scene(
            "Underfitting",
            "With a very small γ, the boundary is almost straight. It makes errors on both sets. "
            "This is **underfitting**.",
            (split, rbf(10, 0.01), view),
            "gamma",
            readouts=("errors", "test_errors"),
            suggestion="Raise γ slowly. The training errors fall to 0, but the test errors fall and then rise.",
            notes="Leave γ at the value with the fewest test errors, and ask whether that count is still a fair test.",
        ),
        scene(
            "Training, validation and test sets",
            "We have just compared values of γ on the held-out points. So they are no longer a fair test.",
            (split, rbf(10, 0.01), view),
            layout="text",
            steps=(
                step(
                    "- The **training set** fits the model.\n"
                    "- A **validation set** chooses C and γ.\n"
                    "- The **test set** is used once, after every choice is made."
                ),
                step("Our held-out points have become a validation set. The final test will need new points."),
            ),
            notes="The best of many scores is partly luck, so it is too optimistic.",
        ),
        scene(
            "Cross-validation",
            "To choose with the training points alone, split them into [5|folds] **folds**. "
            "Score each fold with a model fitted to the others, and take the mean.",
            (training, chosen, replace(view, page="tuning")),
            layout="view",
            steps=(step("Do so for each C and γ on a grid, and choose the best cell, which is circled."),),
            notes="The top rows overfit, and the bottom left underfits. Both axes are logarithmic.",
        ),
        scene(
            "Your turn",
            "Cross-validation chose C = [1.67|cost:2] and γ = [0.695|gamma]. The hollow points are a new sample.",
            (_with_new_test_points(training), chosen, hidden(view)),
            readouts=("errors", "test_errors"),
            question=choice(
                "Which error should we report?",
                ("The training error", "The test error", "The best cell's error"),
                "B",
                "Nothing was fitted or chosen to suit these points.",
            ),
            notes="The other two tend to be too low. If we changed the model now, we would need a new test set.",
        ),
    ]
