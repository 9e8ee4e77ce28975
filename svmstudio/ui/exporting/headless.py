"""Qt for the commands and jobs that draw but open no window."""

import os
import sys

from svmstudio.ui import preflight


def start_qt() -> None:
    """Start Qt, unless it is running. No display is needed."""
    # Windows and macOS always have a window system, which also finds fonts for the letters that ours lacks.
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    # Otherwise macOS would put a second icon in the Dock, and give it the keyboard.
    os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
    preflight.check()
    from svmstudio.ui.application import application

    application()
