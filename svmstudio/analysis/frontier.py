"""The picture of novelty detection: the frontier f = 0, and the shaded inside where f > 0."""

from dataclasses import replace

import numpy as np

from svmstudio.analysis.field import NO_CURVE, Curves, Field, Surface, field_of, finite
from svmstudio.analysis.margin_contours import MarginPoints, field_and_contours
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.arrays import Matrix, Vector
from svmstudio.core.model import Solution

# The inside's tone, from 0 to 1, just within the frontier.
PALEST_INSIDE = 0.4


def rho_of(solution: Solution) -> float:
    """Return the ρ in f(x) = ΣμᵢK(x, xᵢ) − ρ."""
    return -solution.function.intercept


def rho_interval(solution: Solution) -> tuple[float, float]:
    """Return the least and the greatest optimal ρ. They differ only where no support vector is free."""
    low, high = solution.intercept_interval
    return rho_of(solution) - (high - low) / 2, rho_of(solution) + (high - low) / 2


def graph_unit(solution: Solution) -> float:
    """Return the f that is drawn at height 1 over one feature. In novelty detection it is |ρ|, since f grows with n."""
    return (abs(rho_of(solution)) or 1.0) if solution.cost_form.task == "novelty" else 1.0


def shade_inside(across: Vector, up: Vector, depth: Matrix) -> Field:
    """Return the field that is blank where `depth` is below 0, and grows stronger as it rises to 1."""
    depth = finite(depth).clip(-1e6, 1e6).astype(np.float32)
    slope = np.hypot(*np.gradient(depth)) + np.float32(1e-12)
    share_inside = np.clip(0.5 + depth / slope, 0, 1)
    tone = share_inside * (PALEST_INSIDE + (1 - PALEST_INSIDE) * np.tanh(depth.clip(min=0)))
    return field_of(across, up, tone, np.zeros_like(tone))


def depth_unit(solution: Solution) -> float:
    """Return the f at which the inside is strongly shaded: the largest at a point, unless all are near the frontier."""
    return max(float(solution.f.max()), graph_unit(solution) / 10)


def inside_and_frontier(
    surface: Surface, solution: Solution, viewport: Viewport, on_frontier: MarginPoints, cell: float
) -> tuple[Field, Curves]:
    """Return the shaded inside, and the frontier, which passes through the points `on_frontier`."""
    unit = depth_unit(solution)
    # The frontier of f is the upper margin of 1 + f, and margins are traced through the free support vectors.
    field, curves = field_and_contours(
        lambda across, up: 1 + surface(across, up) / unit,
        viewport,
        replace(on_frontier, f=1 + on_frontier.f / unit),
        cell,
        shading=lambda across, up, raised: shade_inside(across, up, raised - 1),
    )
    return field, frontier_only(curves.upper)


def inside_stripes(across: Vector, f: Vector, solution: Solution, viewport: Viewport) -> Field:
    """Return the shaded inside, for an f that varies only across."""
    return shade_inside(across, np.array(viewport.window[2:]), np.vstack([f, f]) / depth_unit(solution))


def frontier_only(frontier: Matrix) -> Curves:
    return Curves(frontier, NO_CURVE, NO_CURVE)
