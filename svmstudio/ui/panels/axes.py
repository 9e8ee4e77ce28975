"""The control for what the axes show, where the data has more features than two axes can hold."""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtWidgets import QFormLayout, QPushButton, QWidget

from svmstudio.analysis.projection import commonest_features, drawn_features
from svmstudio.core.features import MOST_DENSE_COLUMNS
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, label, tooltip

Projection = Literal["features", "margin"]
# Of data that is too wide for a list of all its features, the list has this many: those that most rows have.
LISTED_WIDE_FEATURES = 1000


class AxesControl(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._names: Sequence[str] = ()
        self._listed: Sequence[int] = ()
        tip = "The exact view shows every point on its true side. A slice shows the model along chosen features only."
        self.projection = Choice[Projection]("View", [], self._choose_projection, tip)
        self.across = Choice[int]("Feature across", [], lambda feature: self._set_axis(0, feature))
        self.up = Choice[int]("Feature up", [], lambda feature: self._set_axis(1, feature))
        self.refit = QPushButton()
        self.refit.setToolTip(
            tooltip("Drop the other features, so that the picture is the whole model. Undo restores them.")
        )
        self.refit.clicked.connect(self._refit)
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 4, 0, 0)
        self._form.setVerticalSpacing(5)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow(label("Axes", "heading"))
        self._form.addRow(self.projection)
        self._form.addRow("Across", self.across)
        self._form.addRow("Up", self.up)
        self._form.addRow(self.refit)
        session.changed.connect(self._follow)
        self._follow()

    @property
    def applies(self) -> bool:
        return not is_drawn_whole(self._session.project.data) or self._session.project.view.projection == "margin"

    def _choose_projection(self, projection: Projection) -> None:
        self._session.edit("Change view", lambda project: project.with_view(projection=projection, window=None))

    def _set_axis(self, axis: int, feature: int) -> None:
        axes = list(self._session.project.view.axes)
        if axes[1 - axis] == feature:
            axes[1 - axis] = axes[axis]
        axes[axis] = feature
        self._session.edit("Change axes", lambda project: project.with_view(axes=tuple(axes), window=None))

    def _refit(self) -> None:
        def narrowed(project: Project) -> Project:
            return project.with_features(tuple(drawn_features(project.data, project.view)))

        self._session.edit("Fit on fewer features", narrowed)

    def _follow(self) -> None:
        data = self._session.project.data
        view = self._session.project.view
        whole = is_drawn_whole(data)
        regress = data.task == "regress"
        exact = "Residuals (exact)" if regress else "Margin view (exact)"
        if self._session.frame.shows_whole_model:
            exact = "A projection"
        self.projection.set_options([("margin", exact), ("features", "The features" if whole else "A slice")])
        self.projection.show_value(view.projection)
        sliced = not whole and view.projection == "features"
        can_refit = sliced and not data.bag
        for widget, shown in ((self.across, sliced), (self.up, sliced and not regress), (self.refit, can_refit)):
            self._form.setRowVisible(widget, shown)
        self.refit.setText("Fit on this one alone" if regress else "Fit on these two alone")
        if sliced:
            if data.shown_names is not self._names or not all(axis in self._listed for axis in view.axes):
                self._list_features()
            for choice, feature in zip((self.across, self.up), view.axes, strict=True):
                choice.show_value(feature)

    def _list_features(self) -> None:
        project = self._session.project
        self._names = project.data.shown_names
        self._listed = range(project.data.p)
        if project.data.p > MOST_DENSE_COLUMNS:
            commonest = commonest_features(project.data.x, LISTED_WIDE_FEATURES).tolist()
            self._listed = sorted({*commonest, *project.view.axes})
        for choice in (self.across, self.up):
            choice.set_options((j, self._names[j]) for j in self._listed)
