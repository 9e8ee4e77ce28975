"""The export commands. What they need is imported on first use, which keeps start-up short."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from svmstudio.core.errors import StudioError
from svmstudio.ui.commands import Command
from svmstudio.ui.exporting.table_sources import RightClicks, TableSource, source_around, sources_in_use
from svmstudio.ui.window import Window

EXPORT = "File/Export"
COPY_TABLE = "Edit/Copy the table"
TABLE_FORMS = {"cells": "as &cells, for Word or Excel", "Markdown": "as &Markdown", "LaTeX": "as &LaTeX"}
RESULT_EXPORTS = (
    ("points", ".csv", "&Points as CSV…", 400),
    ("points", ".libsvm", "Points as LIBS&VM…", 410),
    ("table", ".csv", "μ &table as CSV…", 500),
    ("table", ".tex", "μ table as &LaTeX…", 510),
    ("model", "libsvm", "&Model for LIBSVM…", 600),
    ("script", "numpy", "Script for &NumPy…", 605),
    ("script", "sklearn", "Script for &scikit-learn…", 610),
    ("script", "qpsolvers", "Script for qps&olvers…", 620),
)


def install(window: Window) -> None:
    def warn_on_error(export: Callable[[], object]) -> None:
        try:
            export()
        except StudioError as error:
            window.warn("Export", str(error))

    def figure(*, of_page: bool = False) -> None:
        from svmstudio.ui.exporting.dialog import FigureDialog

        FigureDialog(window, of_page=of_page).open()

    def copy_canvas() -> None:
        from svmstudio.ui.exporting import clipboard

        clipboard.copy_canvas(window)

    def copy_page() -> None:
        from svmstudio.ui.exporting import clipboard

        clipboard.copy_page(window)

    def copy_tables(form: str, source: TableSource | None = None) -> None:
        from svmstudio.ui.exporting import tables

        warn_on_error(partial(tables.copy_tables, window, [source] if source else sources_in_use(window), form))

    def save_table(source: TableSource) -> None:
        from svmstudio.ui.exporting import tables

        warn_on_error(partial(tables.save_table, window, source))

    def save_open_table() -> None:
        if sources := sources_in_use(window):
            save_table(sources[0])
        else:
            window.session.noticed.emit("The open view has no table.")

    def show_menu(widget: QWidget, place: QPoint) -> bool:
        page = window.sidebar.page
        source = source_around(widget)
        is_chart = page is not None and any(chart.isAncestorOf(widget) for chart in page.charts())
        if not (source or is_chart):
            return False
        menu = QMenu(window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if source:
            for form, words in TABLE_FORMS.items():
                menu.addAction(f"Copy the table {words}", partial(copy_tables, form, source))
            menu.addAction("&Save the table…", partial(save_table, source))
            menu.addSeparator()
        if is_chart:
            menu.addAction("Copy the &figure", partial(warn_on_error, copy_page))
            menu.addAction("&Export the figure…", partial(figure, of_page=True))
        menu.popup(place)
        return True

    def predictions() -> None:
        from svmstudio.ui.pages.testing import TestingPage

        window.workspace.open_view("testing")
        if isinstance(page := window.sidebar.page, TestingPage):
            page.ask_file_to_predict()

    def copy() -> None:
        """Copy what has the keyboard: a table, a chart of the open view, or else the canvas."""
        page = window.sidebar.page
        focused = window.focusWidget()
        if (source := source_around(focused)) and source.report_table():
            copy_tables("cells", source)
        elif page and page.charts() and (window.canvas.isHidden() or (focused and page.isAncestorOf(focused))):
            warn_on_error(copy_page)
        else:
            warn_on_error(copy_canvas)

    def result(what: str, form: str) -> None:
        from svmstudio.ui.exporting.results import export_model, export_points, export_table

        {"points": export_points, "table": export_table}.get(what, export_model)(window, form)

    window.commands.menu(EXPORT, 300).setTitle("&Export")
    window.commands.menu(COPY_TABLE, 106).setTitle("Copy the ta&ble")
    RightClicks(window.sidebar, show_menu)
    window.commands.add(
        Command("export_figure", "&Figure as PNG, SVG or PDF…", figure, EXPORT, 300, ("Ctrl+E",)),
        Command("copy", "Cop&y", copy, "Edit", 100, ("Ctrl+C",), tip="Copy the table or the figure last clicked"),
        Command("copy_figure", "Copy the figure", partial(warn_on_error, copy_canvas), "Edit", 102),
        *(
            Command(f"copy_table_{form.lower()}", f"A{words[1:]}", partial(copy_tables, form), COPY_TABLE, order)
            for order, (form, words) in enumerate(TABLE_FORMS.items())
        ),
        Command("save_table", "The open view's ta&ble…", save_open_table, EXPORT, 305),
        Command(
            "export_predictions",
            "P&redictions for a file…",
            predictions,
            EXPORT,
            420,
            enabled=lambda: len(window.session.project.data),
        ),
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
