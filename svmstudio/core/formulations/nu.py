"""What the formulations with a ν have in common."""

import math

from svmstudio.core.errors import SettingError
from svmstudio.core.numbers import show
from svmstudio.core.parameters import Parameter, SliderRange

NU = Parameter(
    name="nu",
    symbol="ν",
    tex=r"\nu",
    title="Share ν",
    meaning="At most this share of the training points have slack, and at least this share are support vectors.",
    rule="ν must be above 0 and at most 1.",
    slider=SliderRange(0.01, 1, 0.01),
    lowest=0,
    highest=1,
    excludes_lowest=True,
)


class NuRangeError(SettingError):
    """ν is outside the range that works for the data. Its `args` are ν and the two ends of that range."""

    def __str__(self) -> str:
        nu, least, greatest = self.args
        if least > greatest:
            return "No ν gives a boundary with this kernel: the reduced hulls overlap at every possible ν. Use C."
        # The ends are rounded inwards, so that they work if they are typed. A least ν of 0 was not worked out.
        opening = f"Choose ν from {show(_rounded(least, up=True))}" if least else "Choose ν"
        allowed = f"{opening} up to {show(_rounded(greatest, up=False))}."
        if nu > greatest:
            return f"ν = {show(nu)} is impossible: it can be at most twice the smaller class's share. {allowed}"
        return f"ν = {show(nu)} gives β = 0 and no boundary, because the classes' reduced hulls overlap. {allowed}"

    @property
    def nearest(self) -> float | None:
        """The nearest ν that works, or None if none does."""
        nu, least, greatest = self.args
        if least > greatest:
            return None
        return _rounded(greatest, up=False) if nu > greatest else min(_rounded(least, up=True), greatest)


def _rounded(value: float, *, up: bool) -> float:
    """Return a positive value rounded to three significant digits, but not moved if it has no more."""
    unit = 10.0 ** (math.floor(math.log10(value)) - 2)
    steps = round(value / unit, 9)
    return float(f"{(math.ceil(steps) if up else math.floor(steps)) * unit:.3g}")
