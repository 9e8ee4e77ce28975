"""The lesson “The hinge loss and its relatives”."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    POSITIVE,
    SLACK_VIEW,
    WITH_STRAY,
    hidden,
    linear,
    only,
    sample,
    scene,
    showing,
)
from svmstudio.project.scenes import Scene


def scenes() -> list[Scene]:
    mixed = sample("overlapping", 40)
    far = mixed.adding([(4.5, 0.5)], POSITIVE)
    return [
        scene(
            "Slack is a loss",
            "A point's slack is max(0, 1 − y·f), the hinge loss. So an SVM minimises Σ hinge + λ‖β‖²: a "
            "loss plus a penalty, with λ = 1/(2C).",
            (WITH_STRAY, linear(1, trade_off="penalty"), replace(SLACK_VIEW, page="losses", selection=(9,))),
            "cost",
            suggestion="Drag point 9, and watch it climb the hinge.",
        ),
        scene(
            "The hinge's relatives",
            "We would like to count errors, but a step gives an optimiser no slope to follow. The other curves stand "
            "in for it. Of those, only the hinge is exactly 0 beyond y·f = 1, which is why most μ are 0.",
            (mixed, linear(1), showing(page="losses")),
            "cost",
        ),
        scene(
            "Who gets a say",
            "A far point has no say in the SVM, a whisper in logistic regression, whose loss never quite "
            "reaches 0, and a loud voice in LDA, which uses the class's mean.",
            (far, linear(1), only("boundary", "margins", "support", "legend", "logistic", "lda", selection=(41,))),
            suggestion="Drag the selected point about on its own side.",
        ),
        scene(
            "Your turn",
            "Here β = ([0.5|given weight_1], [0.5|given weight_2]) and β₀ = [−2|given intercept]. Point "
            "9, of class +1, is at ([0|across 9], [1|up 9]). All the other points have y·f ≥ 1.",
            (WITH_STRAY, linear(1), hidden(SLACK_VIEW)),
            ask=(
                "What is the total hinge loss?",
                "total_slack",
                "It all comes from point 9, where y·f = [−1.5|margin 9]. A count of errors would be [1|errors].",
            ),
        ),
    ]
