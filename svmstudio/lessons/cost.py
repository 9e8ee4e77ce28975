"""The lesson “What C does”."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    SLACK_VIEW,
    WITH_STRAY,
    hidden,
    linear,
    sample,
    scene,
    showing,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import PinnedModel


def scenes() -> list[Scene]:
    outlier = sample("outlier")
    mixed = sample("overlapping", 40)
    view = showing("slack")
    return [
        scene(
            "A high price for slack",
            "Instead of a budget, put a price on slack: minimise ½‖β‖² + C Σξ. At C = [100|cost] none is "
            "bought, and one stray point squeezes the margin to [0.79|width].",
            (outlier, linear(100), view),
            "cost",
            "hard_margin",
            suggestion="Lower C until the boundary lets it go.",
        ),
        scene(
            "C caps every μ",
            "No point may push harder than C. At C = [1|cost] the stray point has reached that cap and is overruled: "
            "we accept [1|errors] error, and the margin opens to [2.03|width]. "
            "The grey line is the boundary from before.",
            (outlier, linear(1), replace(view, pinned=PinnedModel(outlier, linear(100)))),
            "cost",
        ),
        scene(
            "The path over C",
            "Each curve is one point's μ, as a share of C. A small C spreads the load over many points, "
            "and a large C leaves it to the few hardest.",
            (mixed, linear(1), replace(view, page="path")),
            "cost",
            suggestion="Slide C, and watch points join and leave.",
        ),
        scene(
            "Squaring the slack",
            "With C Σξᵏ and k = [2|exponent], small violations are cheap and large ones dear. The cap is "
            "gone: now μ = 2Cξ, so the worst point pushes hardest, and its ring is the largest.",
            (mixed, linear(1, slack_exponent=2.0), showing("slack", "ring_size")),
            "cost",
            "slack_exponent",
            suggestion="Slide k back to 1.",
        ),
        scene(
            "Your turn",
            "Back to k = [1|exponent], with C = [0.5|cost]. Point 9 is stranded among the other class, so it will "
            "certainly need slack. You need no arithmetic for this one.",
            (WITH_STRAY, linear(0.5), hidden(SLACK_VIEW)),
            ask=(
                "What is μ for point 9?",
                "mu 9",
                "KKT says (C − μ)ξ = 0: a point with any slack at all pushes with exactly C.",
            ),
        ),
    ]
