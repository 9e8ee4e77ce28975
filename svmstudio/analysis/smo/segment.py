"""Which part of a pair's segment is drawn, and where a drag along it lands."""

from svmstudio.analysis.viewport import tick_step
from svmstudio.core.smo.step import SmoPair

# A segment is shown whole unless it is this many times longer than the best step.
LONGEST_SHOWN = 8.0
# A step smaller than this part of its multipliers is not magnified further.
LEAST_SPAN = 1e-3
# A drag lands on round numbers, about this many along what is shown, and on the best place from this part of it away.
DRAG_STOPS = 150
SNAP_SHARE = 0.025


def shown_span(pair: SmoPair[float]) -> tuple[float, float]:
    """Return the least and the greatest μⱼ to show. They lie on the segment, and are equal if it is a point."""
    best = pair.j.mu if pair.best is None else pair.best
    size = max(pair.i.mu, pair.j.mu)
    move = abs(best - pair.j.mu)
    reach = max(move, LEAST_SPAN * size) if move else size or pair.high or 1.0
    if pair.high is not None and pair.high - pair.low <= LONGEST_SHOWN * reach:
        return pair.low, pair.high
    return pair.clip(best - 1.4 * reach), pair.clip(best + 1.4 * reach)


def landing(pair: SmoPair[float], mu_j: float) -> float | None:
    """Return the μⱼ that a drag to this value stands for, or None for the best one."""
    low, high = shown_span(pair)
    mu_j = min(max(mu_j, low), high)
    if pair.can_step and pair.best is not None and abs(mu_j - pair.best) <= SNAP_SHARE * (high - low):
        return None
    if mu_j in (low, high):
        return mu_j
    spacing = tick_step((high - low) / DRAG_STOPS)
    return pair.clip(float(f"{round(mu_j / spacing) * spacing:.12g}"))
