"""The lesson “Overfitting and cross-validation”."""

from dataclasses import replace

from svmstudio.core.tuning.splits import holding_out
from svmstudio.lessons.authoring import (
    PLAIN_LAYERS,
    only,
    rbf,
    sample,
    scene,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
    data = holding_out(sample("moons", 160, 0.45, seed=1), 0.5, 0)
    view = only(*PLAIN_LAYERS)
    return [
        scene(
            "A perfect score",
            "With γ = [100|gamma] the model makes [0|errors] errors on its [80|training] training points. But the "
            "hollow points were kept from it, and it gets [29|test_errors] of those [80|held_out] wrong. It has "
            "overfitted.",
            (data, rbf(10, 100), view),
            "gamma",
        ),
        scene(
            "Too stiff, too supple",
            "At γ = [0.01|gamma] it is too stiff instead, with [6|errors] training errors and "
            "[11|test_errors] test errors.",
            (data, rbf(10, 0.01), replace(view, page="testing")),
            "gamma",
            "cost",
            suggestion="Raise γ slowly. The training score climbs to the top; the test score peaks and falls.",
        ),
        scene(
            "Choose without peeking",
            "Tuning on the test points would spoil them as a test. So split the training points into "
            "[5|folds] folds, and score each with a model fitted on the others.",
            (data, rbf(10, 20), replace(view, page="tuning")),
            "gamma",
            "cost",
            suggestion="Click a few cells, and then the best.",
        ),
        scene(
            "Your turn",
            "Cross-validation chose C = [1.67|cost] and γ = [0.695|gamma]. Only now do we look at the test "
            "points, and only once.",
            (data, rbf(1.67, 0.695), replace(view, page="testing")),
            ask=(
                "How many test points does it get wrong?",
                "test_errors",
                "That is the figure to report, since nothing was fitted or chosen to suit it.",
            ),
        ),
    ]
