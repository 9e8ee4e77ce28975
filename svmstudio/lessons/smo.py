"""The lesson “Be the solver: SMO”."""

from dataclasses import replace

from svmstudio.lessons.authoring import (
    EIGHT_POINTS,
    GRID_VIEW,
    HARD,
    hidden,
    linear,
    rbf,
    sample,
    scene,
    showing,
    two_classes,
)
from svmstudio.project.scenes import Scene
from svmstudio.project.smo_work import SMO_PAGE, HandStep, Move, RuleSteps, SmoDisplay, SmoTab, SmoWork
from svmstudio.project.view import View


def _after(view: View, tab: SmoTab, *moves: Move) -> View:
    work = SmoWork(moves)
    return replace(view, page=SMO_PAGE, smo=work.at(work.total), smo_display=SmoDisplay(tab, speed=30))


def scenes() -> list[Scene]:
    first_step = HandStep(1, 5)
    three_points = two_classes([(3, 3)], [(2, 0), (-1, 3)])
    return [
        scene(
            "Two multipliers at a time",
            "SMO starts with every μ at 0. To keep Σμy = 0 it moves two at once, and along that segment "
            "the dual is a parabola.",
            (EIGHT_POINTS, HARD, replace(_after(GRID_VIEW, "step"), selection=(1, 5))),
            suggestion="Drag along the parabola.",
        ),
        scene(
            "Your turn",
            "From μ = 0, take the best step on point 1, at ([3|across 1], [3|up 1]), and point 5, at "
            "([2|across 5], [0|up 5]).",
            (EIGHT_POINTS, HARD, hidden(_after(GRID_VIEW, "step", first_step))),
            ask=(
                "What is μ of point 1 after the step?",
                "mu 1",
                "It is the difference of the errors over η, their squared distance. The dual is now "
                "[1/5|dual:fraction].",
            ),
        ),
        scene(
            "The clip",
            "With a small cost the top of the parabola lies outside the box, so the step stops at C = [0.1|cost].",
            (EIGHT_POINTS, linear(0.1), _after(GRID_VIEW, "step", first_step)),
            "cost",
            suggestion="Raise C, and then press Best step until no point violates KKT.",
        ),
        scene(
            "The whole dual",
            "With three points, Σμy = 0 leaves a plane. Each step goes as high as it can along one direction.",
            (three_points, HARD, _after(GRID_VIEW, "dual", RuleSteps("worst", 2))),
            suggestion="Press Best step, and watch the path reach the top.",
        ),
        scene(
            "Multipliers are forces",
            "Each support vector acts on the boundary with the force μy. The forces cancel, and so do their torques.",
            (EIGHT_POINTS, HARD, _after(GRID_VIEW, "forces", RuleSteps("worst", 1000))),
            suggestion="Drag a support vector.",
        ),
        scene(
            "Primal and dual meet",
            "The optimum always lies between the dual and the primal, so their gap says how far there is to go.",
            (sample("moons"), rbf(3, 0.7), _after(showing(), "progress", RuleSteps("worst", 10))),
            "cost",
            suggestion="Press Play, and then compare the ways to choose a pair.",
        ),
    ]
