"""Checks the numbers that a lesson states."""

import math
import re

import numpy as np

from svmstudio.analysis.questions import QUANTITIES, agrees, value_of
from svmstudio.lessons.catalogue import CLAIM
from svmstudio.project.samples import SAMPLES


def _row(project, number):
    return project.data.rows_of([number])[0]


OTHER_FACTS = {
    "cost": lambda project, solution: solution.cost,
    "gamma": lambda project, solution: solution.function.settings.gamma,
    "degree": lambda project, solution: solution.function.settings.kernel.degree,
    "epsilon": lambda project, solution: solution.cost_form.tube,
    "exponent": lambda project, solution: solution.cost_form.exponent,
    "dual": lambda project, solution: solution.dual_objective,
    "probe_distance": lambda project, solution: solution.function(np.array([project.view.probe]))[0] / solution.norm,
    "across": lambda project, solution, number: project.data.x[_row(project, number), 0],
    "up": lambda project, solution, number: project.data.x[_row(project, number), 1],
    "target": lambda project, solution, number: project.data.targets[_row(project, number)],
    "line": lambda project, solution, j: (project.view.candidates[0].intercept, *project.view.candidates[0].weights)[j],
    "training": lambda project, solution: len(project.data.training),
    "held_out": lambda project, solution: project.data.test.sum(),
    "positives": lambda project, solution: (project.data.targets > 0).sum(),
    "negatives": lambda project, solution: (project.data.targets < 0).sum(),
    "features": lambda project, solution: project.data.p,
    "folds": lambda project, solution: project.view.tuning.folds,
    "monomials": lambda project, solution: math.comb(project.data.p + 2, 2),
    "circle": lambda project, solution: -SAMPLES["circle"].truth(np.zeros((1, 2)))[0],
}
# Point numbers, and the 0, 1 and 2 of formulas and class labels, are not results.
NOT_A_RESULT = re.compile(r"[Pp]oints? \d+( and \d+)?|(?<![\d.])[012](?!\.?\d)")


def false_claims(text, project, solution):
    """Return each marked number that the model does not bear out, and any number that is not marked."""
    wrong = re.findall(r"[0-9.]*[0-9]", NOT_A_RESULT.sub("", CLAIM.sub("", text)))
    for stated, quantity in CLAIM.findall(text):
        name, *numbers = quantity.split()
        if name in QUANTITIES:
            value = value_of(quantity, project, solution)
        else:
            value = float(OTHER_FACTS[name](project, solution, *map(int, numbers)))
        if not agrees(stated, value, value):
            wrong.append(f"{quantity} is {value}, not {stated}")
    return wrong
