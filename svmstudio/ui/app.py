"""Starts the application. Qt is imported late, so that the solver's process loads on another core meanwhile."""

import gc
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from svmstudio.ui import preflight
from svmstudio.worker.process import Worker

if TYPE_CHECKING:
    from svmstudio.project.project import Project
    from svmstudio.ui.window import Window

# All that the first solve and its picture need.
ANALYSIS_MODULES = (
    "svmstudio.core.remedies",
    "svmstudio.worker.jobs",
    "svmstudio.analysis.smo.analyst",
    "contourpy",
    "numpy.ma",
)
# By then the first screen is solved, and the user has not yet chosen a view.
PAGE_IMPORTS_AFTER_MS = 700


def run(path: Path | None, project: "Project | None" = None, link: Callable[["Window"], object] | None = None) -> int:
    """Open the window on a file, on a project, or else on the first example. `link` is given it before it shows."""
    preflight.check()
    worker = Worker(preload=ANALYSIS_MODULES)
    # Imports make many objects and no garbage. Once there is an Application, it does the collecting.
    gc.disable()
    # Importing this has PySide look through every module that is loaded, so it comes while there are few.
    import qtawesome  # noqa: F401
    from PySide6.QtCore import QTimer

    from svmstudio.ui.application import application
    from svmstudio.ui.documents.termination import rescue_before_termination
    from svmstudio.ui.menus.examples import FIRST_EXAMPLE, sample_project
    from svmstudio.ui.pages.registry import import_pages_in_background
    from svmstudio.ui.studio import build_window
    from svmstudio.ui.welcome import Welcome

    app = application()
    window = build_window(worker)
    app.file_requested.connect(window.documents.open)
    window.documents.start(project or sample_project(FIRST_EXAMPLE), path, is_example=not project)
    if not (path or project):
        Welcome(window)
    if link:
        link(window)
    rescue_before_termination(app, window.documents.rescue)
    window.show()
    # The objects made so far live until exit, and scanning them for garbage would pause the window for 0.1 s.
    gc.freeze()
    QTimer.singleShot(PAGE_IMPORTS_AFTER_MS, import_pages_in_background)
    try:
        return app.exec()
    finally:
        window.shut_down()
