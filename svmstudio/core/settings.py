"""Everything besides the data that decides the fitted model."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, overload

from svmstudio.core.arrays import Indices, Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.feature_maps import (
    FeatureMap,
    apply_map,
    check_map_suits,
    first_without_value,
    is_typed,
    typed_coordinates,
)
from svmstudio.core.features import Features
from svmstudio.core.formulations.base import CostForm, Formulation
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.base import GAMMA, Kernel
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.scaling import Scaling

MulticlassRule = Literal["ovo", "ovr"]


@dataclass(frozen=True)
class Settings:
    kernel: Kernel = field(default_factory=RBF)
    formulation: Formulation = field(default_factory=CSVC)
    scaling: Scaling = field(default_factory=Scaling)
    feature_map: FeatureMap = "none"
    gamma_is_derived: bool = False
    """Whether γ came from the data, so that it is derived afresh whenever the scaling is."""
    remembered: tuple[tuple[str, float], ...] = ()
    """Names and values of parameters that this kernel lacks, to be used when a kernel that has them is chosen."""
    scaling_is_automatic: bool = False
    """Whether the kind of scaling was chosen from the data, so that a new split chooses it afresh."""

    multiclass: MulticlassRule = "ovo"
    """With over two classes: a machine for each pair of classes, or one for each class against the rest."""

    def __post_init__(self) -> None:
        if self.feature_map != "none" and not self.kernel.is_linear:
            raise SettingError("An explicit feature map is fitted with the linear kernel.")
        if is_typed(self.feature_map):
            typed_coordinates(self.feature_map)

    def check_suits(self, data: Dataset) -> None:
        """Raise a SettingError unless these settings can be used on this data."""
        self.formulation.check_suits(data)
        if len(self.scaling.centre) not in (0, data.p):
            raise SettingError("The scaling was made for another number of features.")
        check_map_suits(self.feature_map, data.p)

    def check_kernel_values(self, points: Features, ids: Indices) -> None:
        """Raise a SettingError if a typed kernel has no value for some of these points of the fitted space."""
        try:
            self.kernel.check_values(points, ids)
        except SettingError as error:
            remark = "" if self.scaling.kind == "none" else " The formula is given the scaled features."
            raise SettingError(f"{error}{remark}") from None

    @property
    def gamma(self) -> float | None:
        """The kernel's γ, or None if it has none."""
        return self.kernel.values.get(GAMMA.name)

    @property
    def has_rational_kernel(self) -> bool:
        """Whether K between the scaled points is a fraction. A standard deviation is a root, but a range is not."""
        return self.kernel.is_rational or (self.scaling.kind != "standard" and self.kernel.is_rational_in_coordinates)

    @property
    def cost_form(self) -> CostForm:
        """The formulation, or the cost form that takes its place where a C is chosen."""
        return self.formulation.cost_form

    @property
    def is_plain_linear(self) -> bool:
        """Whether f is β₀ + xᵀβ in the data's own features."""
        return self.kernel.is_linear and self.feature_map == "none"

    @property
    def is_in_own_units(self) -> bool:
        """Whether a length in the data's own units is a length in the space that is fitted."""
        return self.is_plain_linear and self.scaling.kind == "none"

    @overload
    def fitted_space(self, x: Matrix) -> Matrix: ...
    @overload
    def fitted_space(self, x: Features) -> Features: ...
    def fitted_space(self, x: Features) -> Features:
        """Return the points as the kernel sees them: scaled, then mapped."""
        return apply_map(self.feature_map, self.scaling.apply(x))

    def fitted_points(self, x: Features, numbers: Indices | None = None) -> Features:
        """Return the `fitted_space` of points that must all have a place in it. `numbers` name them in a refusal."""
        scaled = self.scaling.apply(x)
        points = apply_map(self.feature_map, scaled)
        if lacking := first_without_value(self.feature_map, scaled, points):
            row, reason = lacking
            where = "one of the rows" if numbers is None else f"point {numbers[row]}"
            after = "" if self.scaling.kind == "none" else ", after scaling"
            raise SettingError(f"The map has no value at {where}: {reason}{after}.")
        return points

    def with_map(self, name: FeatureMap) -> Self:
        """Return the settings with this map. A typed one is in the data's own units, unless a scaling was chosen."""
        if is_typed(name) and self.scaling_is_automatic:
            return replace(self, feature_map=name, scaling=Scaling(), scaling_is_automatic=False)
        return replace(self, feature_map=name)

    def with_kernel_values(self, **changes: float) -> Self:
        """Return the settings with other values for the kernel. A γ that is set here no longer follows the data."""
        is_derived = self.gamma_is_derived and GAMMA.name not in changes
        return replace(self, kernel=self.kernel.with_values(**changes), gamma_is_derived=is_derived)

    def with_formulation_values(self, **changes: Any) -> Self:
        return replace(self, formulation=self.formulation.with_values(**changes))

    def with_cost(self, cost: float) -> Self:
        """Return the settings with a soft margin at this C."""
        return replace(self, formulation=self.cost_form.with_cost(cost))

    def without_cost(self) -> Self:
        """Return the settings with the trade-off reset, and whatever else cannot change a fit at a given C."""
        formulation = self.cost_form.with_cost(1.0).with_values(trade_off="cost", budget=1.0)
        return replace(self, formulation=formulation, gamma_is_derived=False, remembered=(), scaling_is_automatic=False)
