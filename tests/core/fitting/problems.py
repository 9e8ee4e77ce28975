"""Short ways to state a problem in a test."""

import math
from dataclasses import fields

import numpy as np

from svmstudio.analysis.messages import note_sentences, verdict_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.findings import Verdict
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.laplacian import Laplacian
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from tests.core.fitting.recheck import faults

LINEAR = Linear()
DEFINITE_KERNELS = (LINEAR, Polynomial(0.5, 3, 1), RBF(0.7), Laplacian(0.7))
HARD = math.inf


def classes(positive, negative):
    return Dataset.of_targets([*positive, *negative], [1] * len(positive) + [-1] * len(negative))


def targets(x, y):
    return Dataset.of_targets(np.reshape(x, (len(y), -1)), y, task="regress")


def at(cost, kernel=LINEAR, task=None, **others):
    """Return settings at this cost. They are for regression if `task` says so, or else if there is an `epsilon`."""
    kind = EpsilonSVR if task == "regress" or (task is None and "epsilon" in others) else CSVC
    own = {field.name: others.pop(field.name) for field in fields(kind) if field.name in others}
    own |= {"hard_margin": True} if cost == HARD else {"cost": cost}
    return Settings(kernel, kind(**own), **others)


def cloud(seed, count=40, p=2):
    """Return two overlapping classes with a curved boundary."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, p))
    y = np.where(x[:, 0] + 0.5 * x[:, -1] ** 2 + rng.normal(0, 0.5, count) > 0.4, 1, -1)
    y[:2] = 1, -1
    return Dataset.of_targets(x, y)


def wave(seed, count=40):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, (count, 2))
    return targets(x, np.sin(x[:, 0]) + 0.3 * x[:, 1] + rng.normal(0, 0.2, count))


def solved(data, settings, verdict=Verdict.OPTIMAL):
    """Return the solution, once independent code has agreed with its verdict."""
    machine = fit_machine(data, settings)
    assert machine.verdict is verdict, verdict_sentence(machine)
    assert faults(data, settings, machine) == []
    return machine.solution


def note(solution, case):
    (text,) = (text for note, text in zip(solution.notes, note_sentences(solution), strict=True) if note.case is case)
    return text
