"""The export commands. What they need is imported on first use, which keeps start-up short."""

from collections.abc import Callable
from functools import partial

from svmstudio.core.errors import StudioError
from svmstudio.ui.commands import Command
from svmstudio.ui.window import Window

EXPORT = "File/Export"
RESULT_EXPORTS = (
    ("points", ".csv", "&Points as CSV…", 400),
    ("points", ".libsvm", "Points as LI&BSVM…", 410),
    ("table", ".csv", "μ &table as CSV…", 500),
    ("table", ".tex", "μ table as &LaTeX…", 510),
    ("script", "sklearn", "Script for &scikit-learn…", 600),
    ("script", "qpsolvers", "Script for &qpsolvers…", 610),
)


def install(window: Window) -> None:
    def warn_on_error(export: Callable[[], object]) -> None:
        try:
            export()
        except StudioError as error:
            window.warn("Export", str(error))

    def figure() -> None:
        from svmstudio.ui.exporting.dialog import FigureDialog

        FigureDialog(window).open()

    def copy_canvas() -> None:
        from svmstudio.ui.exporting import clipboard

        clipboard.copy_canvas(window)

    def copy_page() -> None:
        from svmstudio.ui.exporting import clipboard

        clipboard.copy_page(window)

    def result(what: str, form: str) -> None:
        from svmstudio.ui.exporting.results import export_points, export_script, export_table

        {"points": export_points, "table": export_table, "script": export_script}[what](window, form)

    window.commands.menu(EXPORT, 300).setTitle("&Export")
    window.commands.add(
        Command("export_figure", "&Figure as PNG, SVG or PDF…", figure, EXPORT, 300, ("Ctrl+E",)),
        Command("copy_figure", "Cop&y the figure", partial(warn_on_error, copy_canvas), "Edit", 100, ("Ctrl+C",)),
        Command(
            "copy_page",
            "Copy the open view's figure",
            partial(warn_on_error, copy_page),
            "Edit",
            105,
            enabled=lambda: window.sidebar.page,
        ),
        *(
            Command(
                f"export_{what}_{form.lstrip('.')}",
                text,
                partial(warn_on_error, partial(result, what, form)),
                EXPORT,
                order,
                enabled=lambda: len(window.session.project.data),
            )
            for what, form, text, order in RESULT_EXPORTS
        ),
    )
