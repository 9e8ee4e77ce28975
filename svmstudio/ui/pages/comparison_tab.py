"""The Gallery page's comparison: the kept models in one table and on one ROC chart."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QComboBox, QHBoxLayout, QMenu, QPushButton, QVBoxLayout

from svmstudio.analysis.pages.assessment import Part
from svmstudio.analysis.pages.comparison import RIVAL_TITLES, Comparison, Contender, compare, contenders, part_titles
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.project import kept_models
from svmstudio.project.project import Project, is_drawn_whole
from svmstudio.ui.canvas.canvas import Canvas
from svmstudio.ui.keeping import keep_model
from svmstudio.ui.pages.comparison_chart import ComparisonChart
from svmstudio.ui.pages.comparison_table import ComparisonTable
from svmstudio.ui.pages.page import is_updating
from svmstudio.ui.pages.study import ValidatedStudy
from svmstudio.ui.session import Session
from svmstudio.ui.widgets import Choice, button, label, tooltip

# From this width, in units of the text size, the ROC chart stands beside the table.
SIDE_BY_SIDE = 62
FIRST_HINT = "Keep this model, then change the settings and compare the two."


class ComparisonTab(ValidatedStudy[Comparison]):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__(session, canvas, compare)
        self._last: tuple[Project, Comparison] | None = None
        """The latest result and its project. Its finished models are not fitted again while only the list changes."""
        self._chosen_part: Part | None = None
        self.keep_button = button("Keep this model", "Add the model on the canvas to the table.", self._keep_present)
        self.add_button = _menu_button("Add", "Add a classifier that is not an SVM.")
        self.rival_actions = {
            method: self.add_button.menu().addAction(title, partial(keep_model, session, Recipe(method)))
            for method, title in RIVAL_TITLES.items()
        }
        self.table = ComparisonTable(session)
        self.table.picked.connect(self.show_result)
        self.table.renamed.connect(self._rename)
        self.table.removed.connect(self._remove)
        self.setFocusProxy(self.table)
        self.note = label(role="faint", wrap=True)
        self.edit_button = _menu_button("Edit", "Use, pin, rename or remove the model that is chosen in the table.")
        menu = self.edit_button.menu()
        self.use_action = menu.addAction("Use it on the canvas", self._use)
        self.pin_action = menu.addAction("Pin its boundary beside the present one", self._toggle_pin)
        self.pin_action.setCheckable(True)
        menu.addAction("Rename", self.table.rename)
        self.remove_action = menu.addAction("Remove", self._remove)
        self.parts: Choice[Part] = Choice("Points of the ROC curves", (), self._choose_part, "Which points to draw.")
        self.parts.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.parts.setMinimumWidth(80)
        self.chart = ComparisonChart(session.theme)
        adding = QHBoxLayout()
        for each in (self.keep_button, self.add_button, self.edit_button):
            adding.addWidget(each)
        adding.addStretch()
        adding.addWidget(self.parts)
        self._left = QVBoxLayout()
        self._left.addWidget(self.table)
        self._left.addWidget(self.note)
        self._left.addStretch()
        self._halves = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._halves.addLayout(self._left)
        self._halves.addWidget(self.chart, 1)
        self.column.addLayout(adding)
        self.column.addLayout(self._halves, 1)

    @property
    def uses_test_points(self) -> bool:
        return True

    @property
    def subject(self) -> Project:
        return self.session.committed

    @property
    def topic(self) -> object:
        project = self.subject
        return id(project.data), self.dependencies(project)

    def dependencies(self, project: Project) -> object:
        return _recipes(project), _shared_settings(project)

    def study_arguments(self, project: Project) -> tuple[object, ...]:
        recipes = _recipes(project)
        known = self._still_valid(project)
        found = known.assessments if known else {}
        return recipes, {recipe: found[recipe] for recipe in recipes if recipe in found and found[recipe].progress == 1}

    def show_result(self) -> None:
        project = self.subject
        if self.studied and self.result:
            self._last = self.studied, self.result
        self._mark_behind()
        if self.session.in_gesture and self.table.rowCount() and not self.session.frame.is_hidden:
            return
        comparison = None if self.session.frame.is_hidden else self._still_valid(project)
        rows = contenders(project)
        self.validation.follow()
        self.table.show_rows(project, rows, comparison)
        chosen = self.table.chosen
        self._follow_buttons(project, chosen)
        self.note.setText(self._note(rows, comparison))
        self.note.setVisible(bool(self.note.text()))
        titles = part_titles(project)
        part = self._chosen_part if self._chosen_part in titles else list(titles)[-1]
        has_curves = project.data.task == "classify" or (project.data.task == "novelty" and not project.data.y.all())
        self.parts.set_options((each, f"ROC: {title}") for each, title in titles.items())
        self.parts.show_value(part)
        self.parts.setVisible(has_curves)
        self.chart.setVisible(has_curves)
        self.chart.show_curves(project, rows, comparison, part, chosen, self.message)

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= SIDE_BY_SIDE * self.session.theme.text_px
        self._halves.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        self._halves.setStretchFactor(self._left, int(is_wide))

    def _mark_behind(self) -> None:
        """During a drag the scores are those from before it."""
        is_behind = self.session.in_gesture and is_updating(self.session)
        self.table.setEnabled(not is_behind)
        if is_behind != self.chart.updating:
            self.chart.updating = is_behind
            self.chart.redraw()

    def _still_valid(self, project: Project) -> Comparison | None:
        """Return the latest result, if its scores hold for these points."""
        if not self._last:
            return None
        studied, comparison = self._last
        is_same = _shared_settings(studied) == _shared_settings(project) and studied.data == project.data
        return comparison if is_same else None

    def _follow_buttons(self, project: Project, chosen: Contender | None) -> None:
        self.keep_button.setEnabled(not kept_models.is_kept(project, Recipe.of(project.settings)))
        self.add_button.setVisible(project.data.task == "classify")
        for method, action in self.rival_actions.items():
            action.setEnabled(not kept_models.is_kept(project, Recipe(method)))
        self.edit_button.setEnabled(chosen is not None)
        if chosen:
            data = project.data
            is_svm = chosen.recipe.method == "svm"
            has_line = is_drawn_whole(data) and data.p == 2 and not data.is_multiclass
            self.use_action.setEnabled(is_svm and not chosen.is_present)
            self.pin_action.setEnabled(self.session.frame.layout.shows_features and (is_svm or has_line))
            self.pin_action.setChecked(kept_models.is_pinned(project, chosen.recipe))
            self.remove_action.setEnabled(chosen.is_kept)

    def _note(self, rows: list[Contender], comparison: Comparison | None) -> str:
        """Return why a score is missing, or else what to do first."""
        if not comparison:
            return "" if self.chart.isVisibleTo(self) else self.message
        names_by_failure: dict[str, list[str]] = {}
        for row in rows:
            if (found := comparison.assessments.get(row.recipe)) and found.failure:
                names_by_failure.setdefault(found.failure, []).append(row.name)
        notes = [
            why if len(names) == len(rows) else f"{'; '.join(names)}: {why}" for why, names in names_by_failure.items()
        ]
        return "\n".join(filter(None, [self.warning, *notes])) or (FIRST_HINT if len(rows) == 1 else "")

    def _keep_present(self) -> None:
        keep_model(self.session, Recipe.of(self.session.project.settings))

    def _edit_chosen(self, text: str, change: Callable[[Project, Recipe], Project]) -> None:
        if chosen := self.table.chosen:
            self.session.edit(text, lambda project: change(project, chosen.recipe))

    def _use(self) -> None:
        self._edit_chosen("Use a kept model", kept_models.using)

    def _toggle_pin(self) -> None:
        self._edit_chosen("Pin boundary", kept_models.with_pin_toggled)

    def _remove(self) -> None:
        self._edit_chosen("Remove a kept model", kept_models.without_model)

    def _rename(self, recipe: Recipe, name: str) -> None:
        self.session.edit("Name a model", lambda project: kept_models.keeping(project, recipe, name))

    def _choose_part(self, part: Part) -> None:
        self._chosen_part = part
        self.show_result()


def _menu_button(text: str, tip: str) -> QPushButton:
    widget = QPushButton(text)
    widget.setToolTip(tooltip(tip))
    widget.setMenu(QMenu(widget))
    return widget


def _recipes(project: Project) -> list[Recipe]:
    return [each.recipe for each in contenders(project)]


def _shared_settings(project: Project) -> object:
    """Return what every model's scores depend on, besides the points."""
    return project.settings.scaling, project.view.tuning.validation
