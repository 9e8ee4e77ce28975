"""Random and damaged formulas: `python -m tests.core.formula_fuzz 20000`.

Each is either refused with a reason and a place, or is a kernel for which all that is claimed holds.
"""

import random
import sys
import time
from contextlib import suppress

import numpy as np
from scipy.sparse import csr_array

from svmstudio.analysis import validity_wording
from svmstudio.core.arithmetic import parse, parse_list
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import FormulaError, SettingError
from svmstudio.core.exact.rationals import as_typed
from svmstudio.core.expression.parsing import Vocabulary, parse_formulas
from svmstudio.core.expression.printing import TEX, TEX_AS_TYPED, TEXT, numpy_pair_style, written
from svmstudio.core.kernels.grid import GridPairs
from svmstudio.core.kernels.starting_points import STARTING_POINTS
from svmstudio.core.kernels.typed import typed_kernel
from svmstudio.core.settings import Settings
from svmstudio.core.validity.mercer import kernel_validity

PIECES = [
    *"xzyrdeγπ()[]{}⟨⟩<>|‖,;+-−*·/^√²³⁻₁₂ᵀ′'.=_\\ 0129½Σ\n\0𝑥٣",
    *[
        "x1",
        "z1",
        "x2",
        "z2",
        "dot(",
        "norm(",
        "sum(",
        "min(",
        "max(",
        "exp(",
        "log(",
        "sqrt(",
        "abs(",
        "**",
        "1e308",
        "1e-999",
        "^999",
        "0,5",
        "x-z",
        "__import__",
    ],
]
NUMBERS = ["1", "2", "0.5", "3", "0", "gamma", "r", "d", "pi", "(-1)"]
FUNCTIONS = ["exp", "log", "sqrt", "tanh", "sinh", "cosh", "sin", "cos", "abs"]
# Each is filled with one function of x, and the same of z.
OF_COORDINATES = ["{0}*{1}", "({0} - {1})^2", "abs({0} - {1})", "min({0}, {1})", "max({0}, {1})", "{0} + {1}"]
OF_COORDINATES += ["cos({0} - {1})", "sin({0} - {1})^2", "{0} - {1}"]
OF_VECTORS = ["dot({0}, {1})", "norm({0} - {1})", "norm({0} - {1})^2", "max(abs({0} - {1}))"]
OF_VECTORS += [f"sum({each})" for each in OF_COORDINATES]
LOCAL_VECTORS = ["#", "#", "#", "abs(#)", "(#^2)", "(2*#)", "(# + 1)", "(#/(1 + norm(#)))"]
LOCAL_NUMBERS = ["#1", "#2", "(#1*#3)", "norm(#)", "exp(#2)", "sum(#)", "(#1 - 1)", "dot(#, #)"]
POWERS = ["2", "3", "0.5", "1.5", "-1", "-2", "-0.5", "d", "0"]


def well_formed(chance, depth):
    if not depth:
        if chance.random() < 0.25:
            return chance.choice(NUMBERS)
        forms, parts = chance.choice([(OF_VECTORS, LOCAL_VECTORS), (OF_COORDINATES, LOCAL_NUMBERS)])
        part = chance.choice(parts)
        return f"({chance.choice(forms).format(part.replace('#', 'x'), part.replace('#', 'z'))})"
    first, second = (well_formed(chance, chance.randrange(depth)) for _ in range(2))
    return chance.choice(
        [
            *(f"({first} {sign} {second})" for sign in "++-**/"),
            f"(-{first})",
            f"exp(-{first})",
            f"(1 + {first})",
            f"({first}^{chance.choice(POWERS)})",
            f"((1 + {first})^{chance.choice(POWERS)})",
            f"{chance.choice(FUNCTIONS)}({first})",
        ]
    )


def formula_of(seed):
    chance = random.Random(seed)
    if seed % 3 == 0:
        return well_formed(chance, chance.randrange(5))
    if seed % 3 == 1:
        return "".join(chance.choices(PIECES, k=chance.randrange(9))) * chance.choice([1, 1, 1, 1, 40, 3000])
    text = chance.choice([*STARTING_POINTS.values(), well_formed(chance, 2), "1/(2*0,1^2)", "(1, √2x1, x1²)"])
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(text) + 1)
        text = text[:start] + chance.choice(["", chance.choice(PIECES)]) + text[start + chance.randrange(3) :]
    return text


def check(seed):
    """Return the standing of this seed's formula, or "refused". Raise an AssertionError at a false claim."""
    text = formula_of(seed)
    for read in (parse, lambda text: parse_list(text, 2), lambda text: parse_formulas(text, Vocabulary(1))):
        with suppress(SettingError):
            read(text)
    try:
        kernel = typed_kernel(text)()
    except FormulaError as slip:
        place = (slip.start, slip.end)
    else:
        for style in (TEXT, TEX, TEX_AS_TYPED):
            assert written(kernel.expression, style)
        try:
            with np.errstate(all="ignore"):
                return _check_kernel(kernel, np.random.default_rng(seed))
        except SettingError:
            return "no value"
    assert 0 <= place[0] <= place[1] <= len(text)
    return "refused"


def _check_kernel(kernel, rng):
    x = rng.integers(-8 * rng.integers(2), 9, (14, 3)) / 4 * (rng.random((14, 3)) < 0.8)
    sizes = kernel.prepare(x, None).sizes
    assert np.isfinite(kernel.matrix(x, x)).all() or not (sizes < 1e100).all()
    validity = kernel_validity(Dataset.of(x, np.arange(14) % 2), Settings(kernel))
    for describe in (validity_wording.validity_sentence, validity_wording.validity_details):
        describe(validity)
    validity_wording.map_sentence(validity)
    k = kernel.matrix(x, x)
    size = max(np.abs(k).max(), 1)
    # Functions such as sin magnify the rounding of large arguments, so that no two evaluations agree.
    if not np.allclose(k, kernel.matrix(x * (1 + 1e-14), x * (1 + 1e-14)), rtol=0, atol=1e-10 * size):
        return validity.standing
    code = written(kernel.computed, numpy_pair_style(), kernel.values)
    with suppress(ZeroDivisionError, OverflowError):  # Python's own floats raise where NumPy's give infinity.
        scripted = [np.broadcast_to(eval(code, {"np": np, "x": row, "z": x}), (len(x), 1))[:, 0] for row in x]
        assert np.allclose(scripted, k, rtol=0, atol=1e-7 * size)
    assert np.allclose(kernel.matrix(csr_array(x), csr_array(x)), k, rtol=0, atol=1e-7 * size)
    grid = kernel.on_grid(GridPairs(x[:1, 0], x[:1, 2], (0, 2), x[0], x), np.ones(len(x)))
    assert np.allclose(grid, k[0].sum(), rtol=0, atol=1e-6 * size)
    if kernel.is_rational_in_coordinates:
        with suppress(ZeroDivisionError):
            exact = kernel.exactly_between(*([as_typed(value) for value in row] for row in x[:2]), as_typed)
            assert abs(float(exact) - k[0, 1]) <= 1e-7 * size
    centring = np.eye(len(x)) - 1 / len(x)
    assert not kernel.is_conditionally_definite or np.linalg.eigvalsh(centring @ k @ centring)[0] > -1e-9 * size
    assert not validity.proof or np.linalg.eigvalsh(k)[0] > -1e-9 * size
    if example := validity.counter_example:
        assert example.c @ k[np.ix_(example.ids - 1, example.ids - 1)] @ example.c < 0
    if validity.feature_map and validity.feature_map.is_real:
        mapped = validity.feature_map.applied_to(x)
        assert np.allclose(mapped @ mapped.T, k, rtol=0, atol=1e-7 * size)
    return validity.standing


def main(count, first=0):
    outcomes = {}
    slowest = (0.0, "")
    for seed in range(first, first + count):
        began = time.process_time()
        try:
            outcome = str(check(seed))
        except Exception as error:
            outcome = "FAULT"
            print(f"seed {seed}: {formula_of(seed)[:200]!r}: {error!r}")
        outcomes[outcome] = outcomes.get(outcome, 0) + 1
        slowest = max(slowest, (time.process_time() - began, formula_of(seed)[:100]))
    print(outcomes, f"The slowest took {slowest[0]:.2f} s: {slowest[1]!r}")
    return "FAULT" in outcomes


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
