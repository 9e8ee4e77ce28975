"""Sequential minimal optimisation: solving the dual two multipliers at a time."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_VIEW,
    HARD,
    hidden,
    label,
    linear,
    rbf,
    sample,
    scene,
    showing,
    step,
    two_classes,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.smo_work import SMO_PAGE, HandStep, Move, RuleSteps, SmoDisplay, SmoTab, SmoWork
from svmstudio.project.view import View

FIRST_STEP = HandStep(1, 5)


def _after(*moves: Move, tab: SmoTab = "step", played: int = 0, view: View = GRID_VIEW) -> View:
    """Return a view of these moves, with the last `played` steps left for the clicker."""
    work = SmoWork(moves)
    return replace(view, page=SMO_PAGE, smo=work.at(work.total - played), smo_display=SmoDisplay(tab, speed=30))


def _progress(count: int) -> View:
    return _after(RuleSteps("worst", count), tab="progress", view=showing())


def scenes() -> list[Scene]:
    moons = sample("moons")
    model = rbf(3, 0.7)
    three_points = two_classes([(3, 3)], [(2, 0), (-1, 3)])
    return [
        scene(
            "Two multipliers at a time",
            "**Sequential minimal optimisation** (SMO) maximises the dual in small steps. It starts from μ = 0.",
            (EIGHT_POINTS, HARD, _after()),
            layout="canvas",
            labels=(label("multiplier", 1), label("multiplier", 5), label("multiplier", 6)),
            steps=(
                step(
                    r"To keep $\sum \mu_i y_i = 0$, it changes two at once: first points 1 and 5.",
                    state=(EIGHT_POINTS, HARD, _after(FIRST_STEP)),
                ),
                step("Point 6 now violates its KKT condition most."),
                step(
                    "It is in the next pair.",
                    state=(EIGHT_POINTS, HARD, _after(FIRST_STEP, RuleSteps("worst", 1))),
                ),
                step(
                    "Repeat until every condition holds.", state=(EIGHT_POINTS, HARD, _after(RuleSteps("worst", 1000)))
                ),
            ),
            readouts=("dual",),
            notes="Ask why one multiplier cannot move alone. Watch the dual: it rises at every step.",
        ),
        scene(
            "One step has a formula",
            r"The constraint keeps $\mu_i$ and $\mu_j$ on a line. Along it, the dual is a parabola.",
            (EIGHT_POINTS, HARD, replace(_after(), selection=(1, 5))),
            layout="view",
            steps=(
                step(
                    r"Its maximum is at $$\mu_j + \frac{y_j(E_i - E_j)}{\eta}$$ where $E_i = f(x_i) - y_i$ and "
                    r"$\eta = K_{ii} + K_{jj} - 2K_{ij}$.",
                    state=(EIGHT_POINTS, HARD, _after(FIRST_STEP)),
                ),
            ),
            suggestion="Drag along the parabola.",
            notes="β₀ cancels in the difference of the errors, so the arithmetic leaves it out. With the linear "
            "kernel, η is the squared distance between the two points.",
        ),
        scene(
            "Clipping to the box",
            r"With a soft margin, both multipliers must stay between 0 and C = [0.1|cost]. That confines $\mu_j$ to a "
            "segment from L to H.\n\nIf the maximum lies beyond it, the step stops at the nearer end.",
            (EIGHT_POINTS, linear(0.1), _after(FIRST_STEP)),
            "cost",
            layout="view",
            suggestion="Raise C until the maximum lies inside the box.",
            notes="With opposite labels the difference of the two multipliers is fixed, and with equal labels the sum.",
        ),
        scene(
            "Your turn",
            r"Start from μ = 0 with a hard margin. Take the best step on points 1 and 6: "
            r"$$\mu_6 + \frac{y_6(E_1 - E_6)}{\eta}$$ Here $E_i = -y_i$, and η is the squared distance between them.",
            (EIGHT_POINTS, HARD, hidden(_after(HandStep(1, 6)))),
            layout="canvas",
            labels=(label("point", 1), label("point", 6)),
            ask=(
                "What is μ of point 6 after the step?",
                "mu 6",
                "The errors differ by 2, and the points are [4|between 1 6] apart. So both get [1/8|mu 6:fraction].",
            ),
            notes="Point 1 has y = +1 and point 6 has y = −1.",
        ),
        scene(
            "The path to the maximum",
            r"With three points, $\sum \mu_i y_i = 0$ leaves two unknowns, so we can draw the contours of the "
            "dual.\n\nEach step maximises the dual along one line, and the steps converge to the maximum.",
            (three_points, HARD, _after(RuleSteps("worst", 4), tab="dual", played=2)),
            layout="view",
            notes="Each click takes a step. Unless it is clipped, a step ends where its line is tangent to a contour.",
        ),
        scene(
            "When to stop",
            "The optimum lies between the dual and the primal objective. So their gap bounds how far there is to go.",
            (moons, model, _progress(15)),
            "view_controls",
            layout="view",
            steps=(
                step(
                    "The dual rises at every step, but the primal need not fall.", state=(moons, model, _progress(30))
                ),
                step("The gap shrinks towards 0. Stop when it is small enough.", state=(moons, model, _progress(60))),
            ),
            suggestion="Open Compare, to see how the choice of pairs matters.",
            notes="The gap is drawn on a log scale. LIBSVM uses another test: that the worst violation is small.",
        ),
    ]
