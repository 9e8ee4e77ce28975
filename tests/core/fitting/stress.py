"""Solve and recheck random and degenerate problems: `python -m tests.core.fitting.stress [COUNT] [FIRST_SEED]`."""

import sys
import time
import warnings
from collections import Counter
from dataclasses import fields, replace

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import default_gamma
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.nu import NuRangeError
from svmstudio.core.formulations.nu_svc import NuClassification
from svmstudio.core.formulations.nu_svr import NuRegression
from svmstudio.core.formulations.one_class import OneClass
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from svmstudio.core.solver.budget import BudgetError
from tests.core.fitting.recheck import model_faults

# Changing these would change every seed's problem. The registry's other kernels take over some seeds instead.
KERNEL_SHARES = {"linear": 0.35, "poly": 0.2, "rbf": 0.3, "sigmoid": 0.1, "logistic": 0.05}
OTHER_KERNELS = [name for name in KERNELS if name not in KERNEL_SHARES]
# From this seed on, every problem has enough points for the solver's quicker starts.
FIRST_LARGE_SEED = 1_000_000
SHAPES = ("cloud", "lattice", "duplicates", "near duplicates", "collinear", "identical", "far", "uneven", "outlier")


def random_points(rng, count, p):
    x, shape = rng.normal(size=(count, p)), rng.choice(SHAPES, p=[0.28, 0.2, 0.1, 0.08, 0.08, 0.02, 0.08, 0.08, 0.08])
    if shape == "lattice":
        x = rng.integers(-3, 4, (count, p)).astype(float)
    elif shape in ("duplicates", "near duplicates"):
        x = x[rng.integers(0, max(count // 2, 1), count)]
        x += rng.normal(size=x.shape) * (0 if shape == "duplicates" else 10 ** rng.uniform(-13, -3))
    elif shape == "collinear":
        x = np.outer(x[:, 0], rng.normal(size=p)) + rng.normal(size=p)
    elif shape == "identical":
        x[:] = x[0]
    signal = x @ rng.normal(size=p) if rng.random() < 0.6 else np.sin(2 * x[:, 0]) + x[:, -1] ** 2
    if shape == "far":
        x += 10 ** rng.uniform(1, 8)
    elif shape == "uneven":
        x *= 10 ** rng.uniform(-3, 3, p)
    elif shape == "outlier":
        x[0] *= 10 ** rng.uniform(1, 5)
    return x, signal + rng.normal(size=count) * rng.choice([0, 0.3, 3])


def random_problem(seed, other_kernel=None):
    """Half have an ordinary scale, and half an ordinary C. The rest span 1e-6 to 1e8."""
    rng = np.random.default_rng(seed)
    count = int(rng.choice([rng.integers(2, 9), rng.integers(9, 60), rng.integers(60, 300)], p=[0.45, 0.48, 0.07]))
    if seed >= FIRST_LARGE_SEED:
        count = int(rng.integers(100, 800))
    x, signal = random_points(rng, count, int(rng.choice([1, 2, 2, 2, 3, 8])))
    x *= 10 ** rng.uniform(-6, 8) if rng.random() < 0.5 else 1
    if rng.random() < 0.25:
        y = np.round(signal, rng.choice([0, 9])) * (10 ** rng.uniform(-6, 8) if rng.random() < 0.3 else 1)
        data = Dataset.of_targets(x, y + rng.choice([0, 0, 1e4]) * y.std(), task="regress")
    else:
        y = np.where(signal > np.quantile(signal, rng.choice([0.5, 0.5, 0.85])), 1, -1)
        y[np.argsort(signal)[[0, -1]]] = -1, 1
        data = Dataset.of_targets(x, y)
    if rng.random() < 0.1:
        data = replace(data, test=rng.random(count) < 0.25)
    return data, random_settings(rng, data, other_kernel)


def random_settings(rng, data, other_kernel):
    scaling = Scaling.derived(str(rng.choice(["none", "standard", "range"], p=[0.8, 0.1, 0.1])), data.training.x)
    name = str(rng.choice(list(KERNEL_SHARES), p=list(KERNEL_SHARES.values())))
    values = {
        "gamma": (default_gamma(RBF, scaling, data) if rng.random() < 0.7 else 1) * 10 ** rng.uniform(-2, 2),
        "degree": int(rng.choice([1, 2, 2, 3, 3, 5, 10, 20])),
        "coef0": float(rng.choice([0, 1, 1, -1])),
        "cost": 10.0 ** (rng.uniform(-6, 8) if rng.random() < 0.5 else rng.integers(-2, 4)),
    }
    form = rng.choice(["cost", "hard", "exponent", "budget"], p=[0.55, 0.17, 0.18, 0.1])
    is_mapped = name == "linear" and rng.random() < 0.2
    feature_map = str(rng.choice(["squares", "circle", "quadratic"])) if is_mapped else "none"
    values |= {
        "hard_margin": form == "hard",
        "trade_off": "budget" if form == "budget" else "cost",
        "budget": float(rng.choice([0, 0.02, 0.2, 0.5, 0.8, 1.5]) * len(data) * data.target_spread),
        "slack_exponent": float(rng.choice([1.01, 1.1, 1.5, 2, 2, 3, 5, 10])) if form == "exponent" else 1.0,
        "epsilon": float(rng.choice([0, 0.1, 0.1, 0.5, 5]) * data.target_spread),
        "class_weights": (1.0, 10 ** rng.uniform(-2, 2)) if rng.random() < 0.1 else (1.0, 1.0),
        "balanced": rng.random() < 0.05,
    }
    kinds = (KERNELS[other_kernel or name], formulations_for(data.task)[0])
    kernel, formulation = (kind(**{f.name: values[f.name] for f in fields(kind) if f.name in values}) for kind in kinds)
    return Settings(kernel, formulation, scaling, feature_map if kernel.is_linear else "none")


def varied(seed, data, settings):
    """Return the problem with another formulation, or with more classes, of which some are empty or one point."""
    rng = np.random.default_rng([seed, 1])
    nu = float(rng.choice([0.01, 0.1, 0.3, 0.5, 0.8, 1]))
    if data.task == "regress":
        return data, replace(settings, formulation=NuRegression(settings.formulation.cost, nu))
    variant = rng.choice(["nu", "novelty", "classes", "classes with nu"])
    if variant == "novelty":
        return replace(Dataset.unlabelled(data.x), test=data.test), replace(settings, formulation=OneClass(nu=nu))
    if variant != "classes":
        settings = replace(settings, formulation=NuClassification(nu))
    if variant != "nu":
        y = data.y + 2 * (data.x[:, 0] > np.median(data.x[:, 0])) * rng.integers(2)
        y[rng.integers(len(y))] = 4
        data = replace(data, y=y, class_names=tuple("abcdef"))
        settings = replace(settings, multiclass=str(rng.choice(["ovo", "ovr"])))
    return data, settings


def outcome(seed, other_kernel=None, is_varied=False):
    """Return the verdict on one problem, and its faults. Only a budget or a ν may be refused, and nothing may warn."""
    data, settings = random_problem(seed, other_kernel)
    if is_varied:
        data, settings = varied(seed, data, settings)
    with warnings.catch_warnings(action="error"):
        try:
            model = fit(data, settings)
        except (BudgetError, NuRangeError):
            return "refused", []
    return model.verdict.value, model_faults(data, settings, model)


def other_kernel_for(seed):
    return OTHER_KERNELS[seed // 7 % len(OTHER_KERNELS)] if seed % 7 == 6 else None


def main(count=20_000, first=0):
    tally, slowest = Counter(), (0.0, first)
    for seed in range(first, first + count):
        start = time.process_time()
        verdict, found = outcome(seed, other_kernel_for(seed), is_varied=seed % 2)
        slowest = max(slowest, (time.process_time() - start, seed))
        tally.update([verdict, "faults"] if found else [verdict])
        if found:
            print(f"seed {seed}: {'; '.join(found)}", flush=True)
    print(dict(tally), f"slowest: {slowest[0]:.1f} s, seed {slowest[1]}")
    return tally["faults"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
