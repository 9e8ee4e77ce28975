from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from svmstudio.analysis.pages.lift import lift_of
from svmstudio.analysis.pages.lift_mesh import lift_mesh
from svmstudio.analysis.shown_problem import ShownProblem
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.registry import formulations_for
from svmstudio.core.kernels.polynomial import Polynomial
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings
from tests.analysis.pages.problems import LINEAR, sample, solved

MODELS = {
    **{name: Settings(kind().with_gamma(0.2)) for name, kind in KERNELS.items()},
    "squares": replace(LINEAR, feature_map="squares"),
    "circle": replace(LINEAR, feature_map="circle"),
    "quadratic": replace(LINEAR, feature_map="quadratic"),
    "typed, two coordinates": replace(LINEAR, feature_map="x1, 3, x1^2"),
    "typed, three": replace(LINEAR, feature_map="x1, sin(x1), abs(x1 - 1)"),
    "typed, five": replace(LINEAR, feature_map="x1, x1^2, x1^3, cos(x1), 2, exp(x1/4)"),
    "degree 2": Settings(Polynomial(0.7, 2, 1.0)),
    "homogeneous": Settings(Polynomial(0.7, 2, 0.0)),
}


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize("task", ["classify", "regress"])
def test_the_plane_is_the_fitted_function(name, p, task):
    x = np.random.default_rng(p).normal(1, 2, (30, p))
    target = (x**2).sum(axis=1) + x[:, 0] * x[:, -1] - 5 * p
    data = Dataset.of_targets(x, np.sign(target) if task == "classify" else target, task=task)
    for scaling, axes in ((Scaling(), (0, 1)), (Scaling.derived("standard", x), (1, 0))):
        problem = solved(data, replace(MODELS[name], formulation=formulations_for(task)[0](), scaling=scaling))
        f = problem.solution.f
        for exact in (False, True):
            lift = lift_of(problem, exact, axes, None)
            levels = lift.points @ lift.plane[:3] + lift.plane[3]
            np.testing.assert_allclose(levels, f if task == "classify" else data.targets - f, atol=1e-6)
            if lift.surface:
                over = lift.surface(lift.points[:, 0], lift.points[:, 1]).diagonal()
                np.testing.assert_allclose(over, lift.points[:, 2], atol=1e-6)


@pytest.mark.parametrize("exact", [False, True])
def test_the_shapes_in_the_cube_agree_with_the_model(exact):
    problem = solved(*sample("circle"))
    mesh = lift_mesh(problem, exact, (0, 1), None)
    normal = mesh.plane[:3]
    offset = mesh.plane[3]
    assert np.abs(mesh.points).max() <= 1
    assert np.array_equal(np.sign(mesh.points @ normal + offset), problem.data.targets)
    np.testing.assert_allclose(mesh.plane_outlines[0] @ normal + offset, 0, atol=1e-9)
    for side, part in mesh.surface_parts.items():
        assert (side * (part.facets @ normal + offset)).min() > -1e-9
    low, high = mesh.bounds[:2].T
    cut = low + (mesh.cut[:, :2] + 1) / 2 * (high - low)
    assert len(cut) > 10
    assert np.nanmax(np.abs(problem.solution.function(cut))) < 0.05


def test_without_a_solution_nothing_of_one_is_lifted():
    problem = ShownProblem(*sample("circle"))
    flat, bowl = (lift_mesh(problem, exact, (0, 1), None) for exact in (False, True))
    assert set(flat.points[:, 2]) == {-1}
    assert bowl.lift.title == "Exact map: height = (x₁ − 0.5)² + (x₂ − 0.5)²"
    assert not flat.plane_outlines
    assert not bowl.plane_outlines


def test_the_fitted_boundary_closes_in_on_the_circle_as_points_are_added():
    """Under Φ = (x₁², x₂², √2x₁, √2x₂, 1), the circle x₁² − x₁ + x₂² − x₂ = −0.46 is a hyperplane."""
    misses = []
    for size in (40, 400, 4000):
        solution = solved(*sample("circle", size, hard_margin=True)).solution
        weights = solution.weights * [1, 1, np.sqrt(2), np.sqrt(2), 1]
        equation = np.append(weights[:4], weights[4] + solution.intercept) / weights[:2].mean()
        misses.append(np.abs(equation - [1, 1, -1, -1, 0.46]).max())
    assert misses[0] > misses[1] > misses[2]
    assert misses[2] < 0.01


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("p", [2, 3])
def test_sparse_points_are_lifted_onto_the_same_plane_as_their_f(name, p):
    x = np.random.default_rng(p).normal(size=(20, p))
    problem = solved(Dataset.of_targets(csr_array(x), np.sign(x[:, 0] * x[:, 1])), MODELS[name])
    lift = lift_mesh(problem, True, None, None).lift
    np.testing.assert_allclose(lift.points @ lift.plane[:3] + lift.plane[3], problem.solution.f, atol=1e-6)
