"""Lessons 1 to 6: from a hyperplane to the soft margin."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_VIEW,
    GRID_WINDOW,
    HARD,
    POSITIVE,
    SLACK_VIEW,
    WITH_STRAY,
    hidden,
    linear,
    only,
    sample,
    scene,
    showing,
    two_classes,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.view import Candidate, PinnedModel


def hyperplanes() -> list[Scene]:
    data = two_classes([(2, 6), (6, 3), (8, 4), (6, 6)], [(2, 1), (0, 0), (-2, 3), (3, -1)])
    view = only("field", "boundary", "grid", "numbers", window=(-3.0, 9.0, -1.8, 7.0), snap=True)
    arrow = replace(view, layers=view.layers | {"arrow"})
    return [
        scene(
            "A line has two sides",
            "This line is where f(x) = β₀ + xᵀβ is 0. On one side f is positive, and we say class +1; on "
            "the other it is negative, and we say −1.",
            (data, HARD, replace(view, probe=(6.0, 1.0))),
            suggestion="Drag the diamond across the line, and watch f change sign.",
        ),
        scene(
            "β points straight across",
            "Here β = ([0.3|weight_1], [0.4|weight_2]) and β₀ = [−2|intercept]. The vector β stands at "
            "right angles to the line, and points to where f grows.",
            (data, HARD, replace(arrow, probe=(4.0, 4.0))),
            suggestion="Drag the diamond along the line, and then along the arrow.",
        ),
        scene(
            "From f to a distance",
            "Each unit that you walk along β adds ‖β‖ = [0.5|norm] to f. So f/‖β‖ is the distance from the line, with "
            "a sign for the side. At the diamond f = [1.5|probe], which puts it [3|probe_distance] units away.",
            (data, HARD, replace(arrow, probe=(5.0, 5.0))),
        ),
        scene(
            "Your turn",
            "The line is hidden, but you know it: β = ([0.3|given weight_1], [0.4|given weight_2]) and β₀"
            " = [−2|given intercept]. Point 7 is at ([−2|across 7], [3|up 7]).",
            (data, HARD, hidden(arrow)),
            ask=(
                "What is the signed distance of point 7 from the line?",
                "distance 7",
                "There f = [−1.4|f 7], and ‖β‖ = [0.5|norm]. The minus sign puts it on the side of class −1.",
            ),
        ),
    ]


def many_lines() -> list[Scene]:
    lines = (Candidate((3, 4), -12), Candidate((1, 0), -2.5), Candidate((1, 2), -8))
    bare = only("numbers", "grid", window=GRID_WINDOW, hide_answer=True)
    return [
        scene(
            "Too many answers",
            "Each of these lines gets every point right, and so do infinitely many others. They disagree about new "
            "points, though. Which would you trust, and why?",
            (EIGHT_POINTS, HARD, replace(bare, candidates=lines)),
        ),
        scene(
            "Leave room for error",
            "New points will fall near the old ones, so a safe line keeps well clear of them all.",
            (EIGHT_POINTS, HARD, replace(bare, candidates=lines[2:], page="own_line")),
            suggestion="Slide and turn the line, and make its empty band as wide as you can.",
        ),
        scene(
            "Your turn",
            "A line is only as safe as its nearest point. This one has β = ([3|line_weight_1], [4|line_weight_2]) and "
            "β₀ = [−12|line_intercept], and it passes closest to point 6, at ([−1|across 6], [3|up 6]).",
            (EIGHT_POINTS, HARD, replace(bare, layers=bare.layers | {"boundary"}, candidates=lines[:1])),
            ask=(
                "How far is the line from its nearest point?",
                "line_clearance",
                "That is |f|/‖β‖ at point 6. The black line does much better.",
            ),
        ),
        scene(
            "One line is best",
            "The black line stays [1.41|half_width] from the nearest points of both classes, where the last one "
            "managed [0.6|line_clearance]. No line keeps further away. Finding it is the whole job of a support "
            "vector machine.",
            (EIGHT_POINTS, HARD, replace(GRID_VIEW, candidates=lines[:1])),
        ),
    ]


def maximal_margin() -> list[Scene]:
    width = replace(GRID_VIEW, layers=GRID_VIEW.layers | {"width"})
    return [
        scene(
            "Fix the scale",
            "Doubling β and β₀ gives the same line, so we are free to choose their size. Choose it so that the "
            "nearest points have f = ±1. They then lie on the dashed lines H₊₁ and H₋₁, and every point has y·f ≥ 1.",
            (EIGHT_POINTS, HARD, GRID_VIEW),
        ),
        scene(
            "A wide margin is a short β",
            "From H₋₁ to H₊₁, f climbs by 2, so the width is 2/‖β‖: here [2.83|width]. To widen the "
            "margin, minimise ½‖β‖² while keeping y·f ≥ 1.",
            (EIGHT_POINTS, HARD, width),
            suggestion="Drag point 1 towards the other class, and watch β grow.",
        ),
        scene(
            "The gap between two hulls",
            "Stretch a rubber band round each class. The shortest bridge between the two is [2.83|width] "
            "long, exactly the margin's width, and the boundary cuts it in half.",
            (
                EIGHT_POINTS,
                HARD,
                only("boundary", "margins", "hulls", "numbers", "legend", window=GRID_WINDOW, snap=True),
            ),
            suggestion="Drag a point until the hulls meet.",
        ),
        scene(
            "Your turn",
            "Point 1 has moved to ([2|across 1], [2|up 1]), and the grey line is the boundary from before. Picture "
            "the two hulls, and the bridge between them.",
            (
                EIGHT_POINTS.moving(EIGHT_POINTS.rows_of([1]), [(2, 2)]),
                HARD,
                hidden(replace(width, pinned=PinnedModel(EIGHT_POINTS, HARD))),
            ),
            ask=(
                "How wide is the margin now? A decimal will do.",
                "width",
                "The bridge runs from point 1 to the edge between points 5 and 6. Half the width means twice the β.",
            ),
        ),
    ]


def dual() -> list[Scene]:
    rings = replace(GRID_VIEW, layers=GRID_VIEW.layers | {"ring_size"})
    return [
        scene(
            "Every point gets a multiplier",
            "The dual problem gives each point a multiplier μ ≥ 0, and builds the answer from them: β = Σμᵢyᵢxᵢ. "
            "Its maximum, [0.25|dual], equals the least ½‖β‖², which proves that both are optimal.",
            (EIGHT_POINTS, HARD, replace(rings, page="formulation")),
        ),
        scene(
            "Only those that touch can push",
            "Think of μ as a force on the margin. The KKT condition μ(y·f − 1) = 0 says that a point with"
            " room to spare has μ = 0. Just [3|support] points push: the support vectors.",
            (EIGHT_POINTS, HARD, replace(rings, selection=(1,))),
            suggestion="Click a point to see why.",
        ),
        scene(
            "The rest can go",
            "Every point with μ = 0 has been deleted, and nothing has moved: β is still ([0.5|weight_1], "
            "[0.5|weight_2]).",
            (EIGHT_POINTS.taking(EIGHT_POINTS.rows_of([1, 5, 6])), HARD, rings),
            suggestion="Add points outside the margin, on their own side. Then add one inside it.",
        ),
        scene(
            "Your turn",
            "The forces on the two sides balance: Σμᵢyᵢ = 0. Point 1 pushes from its side with μ = "
            "[1/4|given mu 1:fraction]. On the other side are point 5, with μ = [1/6|given mu 5:fraction], "
            "and point 6.",
            (EIGHT_POINTS, HARD, hidden(rings)),
            ask=(
                "What is μ for point 6? A fraction will do.",
                "mu 6",
                "It is [1/4|mu 1:fraction] − [1/6|mu 5:fraction]. Point 5 bears more, since it is more nearly "
                "opposite point 1.",
            ),
        ),
    ]


def slack() -> list[Scene]:
    budget = linear(1, trade_off="budget", budget=4.0)
    return [
        scene(
            "One point spoils it",
            "Point 9 belongs to class +1, but it lies inside the other class's hull. No line can separate"
            " them, so there is no hard margin at all.",
            (WITH_STRAY, HARD, GRID_VIEW),
            suggestion="Drag point 9 out, and see when a solution returns.",
        ),
        scene(
            "Allow some slack",
            "Let a point fall short of its H by ξ, and ask only for y·f ≥ 1 − ξ. With ξ below 1 it is "
            "inside the margin; above 1, on the wrong side. Point 9 needs ξ = [2.5|slack 9].",
            (WITH_STRAY, linear(1), replace(SLACK_VIEW, selection=(9,))),
            suggestion="Drag it, and watch its red line.",
        ),
        scene(
            "Slack on a budget",
            "Free slack would make any line acceptable, so we ration it: find the widest margin with Σξ ≤"
            " t. A budget of [4|total_slack] buys a width of [7.6|width].",
            (WITH_STRAY, budget, SLACK_VIEW),
            "cost",
            suggestion="Change t. Too small a budget has no solution.",
        ),
        scene(
            "Your turn",
            "Point 9, of class +1, is now at ([1|across 9], [1|up 9]). The solution has β = ([0.5|given "
            "weight_1], [0.5|given weight_2]) and β₀ = [−2|given intercept].",
            (EIGHT_POINTS.adding([(1, 1)], POSITIVE), linear(1), hidden(SLACK_VIEW)),
            ask=(
                "How much slack ξ does point 9 need?",
                "slack 9",
                "Its y·f is [−1|margin 9], and ξ = 1 − y·f. It stands on the other class's H.",
            ),
        ),
    ]


def cost() -> list[Scene]:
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
