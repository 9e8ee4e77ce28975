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
    "cost": lambda p, s: s.cost,
    "gamma": lambda p, s: s.function.settings.kernel.gamma,
    "degree": lambda p, s: s.function.settings.kernel.degree,
    "epsilon": lambda p, s: s.function.settings.epsilon,
    "exponent": lambda p, s: s.function.settings.slack_exponent,
    "dual": lambda p, s: s.dual_objective,
    "probe_distance": lambda p, s: s.function(np.array([p.view.probe]))[0] / s.norm,
    "across": lambda p, s, n: p.data.x[_row(p, n), 0],
    "up": lambda p, s, n: p.data.x[_row(p, n), 1],
    "target": lambda p, s, n: p.data.y[_row(p, n)],
    "line": lambda p, s, j: (p.view.candidates[0].intercept, *p.view.candidates[0].weights)[j],
    "training": lambda p, s: len(p.data.training),
    "held_out": lambda p, s: p.data.test.sum(),
    "positives": lambda p, s: (p.data.y > 0).sum(),
    "negatives": lambda p, s: (p.data.y < 0).sum(),
    "features": lambda p, s: p.data.p,
    "folds": lambda p, s: p.view.tuning.folds,
    "monomials": lambda p, s: math.comb(p.data.p + 2, 2),
    "circle": lambda p, s: -SAMPLES["circle"].truth(np.zeros((1, 2)))[0],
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
