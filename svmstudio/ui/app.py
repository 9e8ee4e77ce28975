"""Starts the application. Qt is imported late, so that the solver's process loads on another core meanwhile."""

import gc
from pathlib import Path

from svmstudio.ui import preflight
from svmstudio.worker.process import Worker


def run(path: Path | None) -> int:
    preflight.check()
    worker = Worker(preload="svmstudio.core.fitting")
    from svmstudio.ui.application import application
    from svmstudio.ui.documents.termination import rescue_before_termination
    from svmstudio.ui.menus.examples import FIRST_EXAMPLE, sample_project
    from svmstudio.ui.studio import build_window
    from svmstudio.ui.welcome import Welcome

    app = application()
    window = build_window(worker)
    app.file_requested.connect(window.documents.open)
    window.documents.start(sample_project(FIRST_EXAMPLE), path)
    if not path:
        Welcome(window)
    rescue_before_termination(app, window.documents.rescue)
    window.show()
    # The objects made so far live until exit, and scanning them for garbage would pause the window for 0.1 s.
    gc.freeze()
    try:
        return app.exec()
    finally:
        window.shut_down()
