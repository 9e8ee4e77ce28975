"""The ROC curves of the models that are compared."""

from dataclasses import replace

from PySide6.QtCore import Qt

from svmstudio.analysis.pages.assessment import Part
from svmstudio.analysis.pages.comparison import Comparison, Contender
from svmstudio.core.arrays import Matrix
from svmstudio.project.project import Project
from svmstudio.ui.charts.header import ChartHeader
from svmstudio.ui.charts.marks import Dash, Stroke
from svmstudio.ui.charts.sketch import Sketch
from svmstudio.ui.charts.text_fitting import shortened, small_size
from svmstudio.ui.pages.page_chart import PageChart
from svmstudio.ui.pages.score_scale import guess_stroke
from svmstudio.ui.pages.testing_chart import set_roc_axes
from svmstudio.ui.theme import Theme, class_colour

# Blue and orange come last, because on the canvas they are the classes.
HUES = ("purple", "green", "red", "sky blue", "brown", "blue", "orange")
DASHES: tuple[Dash | None, ...] = (None, (7, 4), None, (2, 4))
# In units of the text size.
LEGEND_LINE = 1.3
NO_CURVES = "A ROC curve needs a solved model, and points of both classes."


def model_stroke(theme: Theme, index: int) -> Stroke:
    """Return the line of the model in this row. Neighbours differ in dashes as well as in colour."""
    return Stroke(class_colour(HUES[index % len(HUES)], is_dark=theme.is_dark), 2, DASHES[index % len(DASHES)])


class ComparisonChart(PageChart):
    def __init__(self, theme: Theme) -> None:
        self._curves: list[tuple[Matrix, Stroke, bool]] = []
        """Each curve, its line, and whether it is the chosen row's."""
        self._keys: list[tuple[str, str, Stroke]] = []
        """The legend: each curve's name, area and line."""
        self._message = ""
        self._shown: object = None
        super().__init__(theme, "ROC curves of the compared models")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_curves(
        self,
        project: Project,
        rows: list[Contender],
        comparison: Comparison | None,
        part: Part,
        chosen: Contender | None,
        message: str,
    ) -> None:
        """Show each model's curve on this part of the points, with the chosen one's bold."""
        shown = rows, comparison, part, chosen, message, self.theme
        if shown == self._shown:
            return
        self._shown = shown
        self._message = NO_CURVES if comparison and comparison.progress == 1 else message
        self._curves = []
        self._keys = []
        for index, row in enumerate(rows):
            found = comparison.assessments.get(row.recipe) if comparison else None
            scored = found.parts.get(part) if found else None
            if scored and scored.curve is not None:
                stroke = model_stroke(self.theme, index)
                self._curves.append((scored.curve, stroke, row == chosen))
                self._keys.append((row.name, f"{scored.area:.3f}", stroke))
        self.setAccessibleDescription(". ".join(f"{name}: {area}" for name, area, _ in self._keys))
        self.setMinimumHeight(round(self.theme.text_px * max(16, 9 + LEGEND_LINE * len(rows))))
        if self._keys:
            set_roc_axes(self)
            self.set_header(ChartHeader(_heading(project, part)))
        else:
            self.set_axes("", "", ((), ()))
            self.set_header(ChartHeader())
        self.redraw()

    def draw_contents(self, sketch: Sketch) -> None:
        if not self._curves:
            sketch.message(self._message)
            return
        sketch.curve([(0, 0), (1, 1)], guess_stroke(self.theme))
        for curve, stroke, is_chosen in sorted(self._curves, key=lambda entry: entry[2]):
            # An exported figure has no table, whose chosen row would explain a bold curve.
            sketch.curve(curve, replace(stroke, width=3.6) if is_chosen and not sketch.vector else stroke)
        self._draw_legend(sketch.in_pixels())

    def _draw_legend(self, pixels: Sketch) -> None:
        """The legend takes the lower right corner, where no useful model's curve goes."""
        theme = self.theme
        rect = pixels.mapping.rect
        size = small_size(theme)
        unit = theme.text_px
        for line, (name, area, stroke) in enumerate(reversed(self._keys)):
            height = rect.bottom() - (line + 0.9) * LEGEND_LINE * unit
            right = pixels.text((rect.right() - 4, height), area, anchor=(1, 0.5), size=size, backed=True).left()
            pixels.curve([(right - 1.8 * unit, height), (right - 0.2 * unit, height)], stroke)
            short = shortened(name, theme.font(size), 0.8 * rect.width() - 6 * unit)
            pixels.text((right - 2 * unit, height), short, anchor=(1, 0.5), size=size, backed=True)


def _heading(project: Project, part: Part) -> str:
    points = {"training": "training", "test": "test", "validated": "left-out"}[part]
    if part == "validated" and project.view.tuning.method == "set":
        points = "validation"
    subject = "Mean ROC curve of the classes" if project.data.is_multiclass else "ROC curves"
    return f"{subject} on the {points} points, with AUC"
