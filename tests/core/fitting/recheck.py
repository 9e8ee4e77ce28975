"""A second opinion on a machine, from the textbook's formulas and none of the solver's code.

Where the rounding of floats could hide a fault, it computes in decimals, which are the same on every system.
"""

import decimal
import functools
import itertools
import math
from dataclasses import replace

import numpy as np

from svmstudio.core.expression.evaluation import evaluate
from svmstudio.core.expression.nodes import DOT, MANHATTAN_DISTANCE, SQUARED_DISTANCE
from svmstudio.core.findings import Verdict

DECIMALS = decimal.Context(prec=34, traps=[])
as_decimals = np.frompyfunc(lambda value: DECIMALS.create_decimal_from_float(float(value)), 1, 1)
LIMITS = {Verdict.OPTIMAL: 1e-8, Verdict.STATIONARY: 1e-8, Verdict.OPTIMAL_TO_ROUNDING: 1e-3}


def features(data, settings):
    x = data.points()
    if settings.scaling.kind != "none":
        x = (x - settings.scaling.centre) / settings.scaling.spread
    root, ones = math.sqrt(2), np.ones((len(x), 1))
    crosses = [root * x[:, [j]] * x[:, [k]] for j in range(data.p) for k in range(j + 1, data.p)]
    columns = {
        "none": [x],
        "squares": [x, x * x],
        "circle": [x * x, root * x, ones],
        "quadratic": [ones, root * x, x * x, *crosses],
    }
    return np.hstack(columns[settings.feature_map])


@functools.cache
def _exp_of_step(step):
    return DECIMALS.exp(step)


def _decimal_exp(power):
    """Return e to this power, to 25 digits. Decimal's own exp is slow, so it serves only the round powers."""
    if not -100 < power < 100:
        return _exp_of_step(100 if power > 0 else -100)
    step = round(power, 3)
    rest = power - step
    series = (720 + rest * (720 + rest * (360 + rest * (120 + rest * (30 + rest * (6 + rest)))))) / 720
    return _exp_of_step(step) * series


def _exp(powers):
    return np.frompyfunc(_decimal_exp, 1, 1)(powers) if powers.dtype == object else np.exp(powers)


def _distances(x, z, of_gap):
    return sum(of_gap(one[:, None] - other) for one, other in zip(x.T, z.T, strict=True))


def kernel_values(kernel, x, z, number):
    """Return K(x, z) for each pair of rows. `number` makes a constant of the same type as their coordinates."""
    if kernel.name == "linear":
        return x @ z.T
    if kernel.name in ("rbf", "laplacian"):
        return _exp(-number(kernel.gamma) * _distances(x, z, np.square if kernel.name == "rbf" else np.abs))
    if kernel.name not in ("poly", "sigmoid", "logistic"):
        measures = {
            DOT: x @ z.T,
            SQUARED_DISTANCE: _distances(x, z, np.square),
            MANHATTAN_DISTANCE: _distances(x, z, np.abs),
        }
        return evaluate(kernel.expression, kernel.values, measures.get, number)
    argument = number(kernel.gamma) * (x @ z.T) + number(kernel.coef0)
    if kernel.name == "poly":
        return argument**kernel.degree
    if number is float:
        # Floats lose a sigmoid's argument between long, nearly orthogonal points.
        terms = kernel.gamma * (np.abs(x) @ np.abs(z).T)
        i, j = np.nonzero((terms > 30) & (np.abs(argument) < 40 + 1e-14 * terms))
        with decimal.localcontext(DECIMALS):
            products = (as_decimals(x)[i] * as_decimals(z)[j]).sum(axis=1).astype(float)
        argument[i, j] = kernel.gamma * products + kernel.coef0
        return np.tanh(argument) if kernel.name == "sigmoid" else 1 / (1 + np.exp(-argument))
    return 2 / (1 + _exp(-2 * argument)) - 1 if kernel.name == "sigmoid" else 1 / (1 + _exp(-argument))


def kernel_matrix(kernel, z):
    return kernel_values(kernel, z, z, float)


def _centre(kernel, z, mu):
    """The linear kernel is taken about the support vectors' mean, which only moves the intercept."""
    return np.average(z, axis=0, weights=np.abs(mu) if mu.any() else None) if kernel.name == "linear" else 0


def _effect_of_origin(z, a):
    """Return how far the linear K·a can move at each point if the origin moves among the bulk of the points.

    Floats cannot make Σa exactly 0, and what is left shows at a distant point. The KKT conditions get no such leeway.
    """
    lengths = np.linalg.norm(z, axis=1)
    return abs(math.fsum(a)) * lengths * 2 * np.median(lengths)


def _product_in_decimals(kernel, z, centre, a):
    """Return K·a less its first element, so that the floats returned keep the digits in which the rows differ."""
    with decimal.localcontext(DECIMALS):
        z, weights = as_decimals(z) - as_decimals(centre), as_decimals(a[a != 0])
        if kernel.name == "linear":
            product = z @ (weights @ z[a != 0])
        else:
            product = kernel_values(kernel, z, z[a != 0], as_decimals) @ weights
        return (product - product[0]).astype(float)


def costs(data, form, cost):
    labels = data.targets[~data.test]
    if data.task != "classify":
        return np.full(len(labels), cost)
    if form.balanced:
        return cost * np.array([len(labels) / (2 * np.sum(labels == label)) for label in labels])
    return cost * np.where(labels > 0, form.class_weights[1], form.class_weights[0])


def faults(data, settings, machine):
    """Return what is wrong with the model's claims, as a list of phrases."""
    with np.errstate(all="ignore"):
        if machine.solved and data.task == "novelty":
            return _one_class_faults(data, settings, machine)
        if machine.solved:
            return _solution_faults(data, settings, machine) + _nu_faults(data, settings, machine)
        if machine.witness is not None:
            return _witness_faults(data, settings, machine.witness)
        return []


def _witness_faults(data, settings, witness):
    sums = [witness[data.targets == label].sum() for label in (-1, 1)]
    if witness.min() < 0 or witness[data.test].any() or not np.allclose(sums, 1):
        return ["the witness is not a point of each hull"]
    rows = witness.nonzero()[0]
    if len(np.unique(data.points(rows), axis=0)) == 1:
        return []
    if settings.kernel.name not in ("linear", "poly"):
        return ["only two points in one place are a proof for this kernel"]
    if settings.kernel.name == "poly" and settings.kernel.coef0 == 0:
        z = features(data, settings)[rows]
    else:
        z = data.points(rows) - data.points(rows)[witness[rows].argmax()]
    # The two means must agree in each monomial of the highest degree by itself, whatever its size.
    degree = getattr(settings.kernel, "degree", 1 if settings.feature_map == "none" else 2)
    sizes = np.maximum(np.abs(z).max(axis=0), 1e-300)
    rounding = 1e-15 * np.abs(data.points(rows)).max(axis=0) / sizes
    for powers in itertools.combinations_with_replacement(range(data.p), degree):
        if settings.feature_map in ("squares", "circle") and len(set(powers)) > 1:
            continue
        terms = (witness * data.targets)[rows] * (z / sizes)[:, powers].prod(axis=1)
        if abs(terms.sum()) > (1e-9 + 1e3 * degree * rounding[list(powers)].max()) * np.abs(terms).sum():
            return ["the hulls do not meet"]
    return []


def model_faults(data, settings, model):
    """Return what is wrong with any machine of a model. Each of several is set up here afresh from its two sides."""
    found = []
    for machine in model.machines:
        own_data, own_settings = data, settings
        if machine.sides:
            negative, positive = machine.sides
            rows = np.flatnonzero((data.y == positive) | (data.y == negative) | (negative is None))
            own_data = replace(data.taking(rows), y=(data.y[rows] == positive).astype(np.int64), class_names=("−", "+"))
            found += [] if np.array_equal(rows, machine.rows) else ["a machine has the wrong rows"]
        found += faults(own_data, own_settings, machine)
    return found


def _nu_faults(data, settings, machine):
    """Σ|μ| = Cνn ties the equivalent problem to ν. A tube of width 0 may leave some of that unused."""
    nu, solution = settings.formulation.values.get("nu"), machine.solution
    if nu is None or solution.norm is None:
        return []
    share = np.abs(solution.mu).sum() / (solution.cost * np.sum(~data.test))
    has_spare = data.task == "regress" and solution.cost_form.epsilon <= LIMITS[machine.verdict] * data.target_spread
    allowed = 1e-5 if machine.verdict is Verdict.OPTIMAL else 1e-2
    return [] if share - nu <= allowed and (has_spare or nu - share <= allowed) else [f"ν is {share:.6g}, not {nu:.6g}"]


def _one_class_faults(data, settings, machine):
    solution, train = machine.solution, ~data.test
    k = kernel_matrix(settings.kernel, features(data, settings))
    mu = solution.mu[train]
    u = (k @ solution.mu)[train]
    unit = np.abs(k[np.ix_(train, train)]).max() if settings.kernel.name in ("linear", "poly", "sigmoid") else 1
    limit = 1.5 * LIMITS[machine.verdict] * max(unit, 1e-300) * (1 if settings.kernel.is_definite else 1e3)
    found = []
    if solution.mu[~train].any() or mu.min() < 0 or mu.max() > 1:
        found.append("a multiplier is outside its box")
    if abs(mu.sum() - settings.formulation.nu * len(mu)) > 1e-10 * mu.sum():
        found.append("Σμ is not νn")
    if u[mu > 0].max() - u[mu < 1].min(initial=np.inf) > limit:
        found.append(f"called {machine.verdict}, but KKT is violated")
    if np.any(solution.f[train][mu < 1] < 0) or solution.errors != np.sum(solution.f[train] < 0):
        found.append("a point below its bound is novel, or the novel points are miscounted")
    if np.abs(solution.function(data.x) - solution.f)[train].max() > 20 * limit:
        found.append("the decision function differs from f")
    return found


def _solution_faults(data, settings, machine):
    solution, train, regression = machine.solution, ~data.test, data.task == "regress"
    form = solution.cost_form
    z = features(data, settings)[train]
    centre = _centre(settings.kernel, z, solution.mu[train])
    k = kernel_matrix(settings.kernel, z - centre)
    a = (solution.mu if regression else solution.mu * data.targets)[train]
    y, f, mu, cap = data.targets[train], solution.f[train], np.abs(a), costs(data, form, solution.cost)
    unit = (float(y.std()) if np.ptp(y) > 0 else 1.0) if regression else 1.0
    # f is stored as a float, so it has rounding of its own.
    limit = 1.5 * LIMITS[machine.verdict] * unit + 1e-15 * np.abs(f).max()
    terms = np.abs(k).max() * mu.sum()
    product = k @ a if 1e-14 * terms < limit else _product_in_decimals(settings.kernel, z, centre, a)
    found = []
    if solution.mu[data.test].any() or (not regression and solution.mu.min() < 0):
        found.append("a multiplier has the wrong sign, or belongs to a held-out row")
    if abs(a.sum()) > 1e-10 * mu.sum():
        found.append("Σμy is not 0")
    offsets = f - product
    leeway = _effect_of_origin(z - centre, a) if settings.kernel.name == "linear" else 0
    least_offset, greatest_offset = (offsets + leeway).min(), (offsets - leeway).max()
    if greatest_offset - least_offset > 2 * limit:
        found.append(f"f is not K·a plus a constant, by {greatest_offset - least_offset:.1e}")
    residual = y - product - (least_offset + greatest_offset) / 2
    side = np.where(mu > 0, np.sign(a), np.sign(residual)) if regression else y
    short = side * residual - (form.epsilon if regression else 0)
    exponent = 1 if solution.cost == math.inf else form.slack_exponent
    if exponent > 1:
        paid = (np.maximum(mu, 1e-290) / (exponent * cap)) ** (1 / (exponent - 1))
        worst = np.where(mu > 0, np.abs(short - paid), short - paid).max()
    else:
        if (mu > cap).any():
            found.append("a multiplier exceeds C")
        worst = np.maximum(np.where(mu < cap, short, 0), np.where(mu > 0, -short, 0)).max()
    if not worst <= limit:
        found.append(f"called {machine.verdict}, but KKT is violated by {worst:.1e}")
    if machine.verdict is not Verdict.STATIONARY and not settings.kernel.is_definite:
        centred = k - k.mean(axis=0) - k.mean(axis=1)[:, None] + k.mean()
        if np.linalg.eigvalsh(centred)[0] < -1e-11 * np.abs(k).max():
            found.append("called optimal with an indefinite kernel")
    if form.trade_off == "budget" and not form.hard_margin and solution.cost < math.inf:
        spent = (cap / solution.cost) @ np.maximum(short, 0) ** exponent
        allowed = 1e-6 * form.budget + exponent * limit * (cap / solution.cost) @ (abs(short) + limit) ** (exponent - 1)
        if spent > form.budget + allowed or (solution.norm and spent < form.budget - allowed):
            found.append(f"the budget is {form.budget:.6g}, but {spent:.6g} is spent")
    drawn = np.abs(solution.function(data.x) - solution.f)[train].max()
    if not drawn <= limit + 1e-12 * terms:
        found.append(f"the decision function differs from f by {drawn:.1e}")
    return found
