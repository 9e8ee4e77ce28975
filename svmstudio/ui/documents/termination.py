"""Keeps the work when there is no time to ask: on Ctrl+C, a closed terminal, `kill` or a log-out."""

import signal
import socket
from collections.abc import Callable

from PySide6.QtCore import QSocketNotifier
from PySide6.QtGui import QGuiApplication

# Windows has SIGBREAK in place of SIGHUP.
SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
# A shell reports a program that a signal ended as this plus the signal's number.
SIGNALLED = 128


def rescue_before_termination(app: QGuiApplication, rescue: Callable[[], object]) -> None:
    """Call `rescue` before the application is terminated."""
    app.commitDataRequest.connect(lambda: rescue())
    # Python's handlers run only when Python does, and then in the middle of anything. A socket wakes the event loop.
    # `leave` refers to the whole pair, which keeps both sockets open.
    sockets = socket.socketpair()
    sockets[1].setblocking(False)
    signal.set_wakeup_fd(sockets[1].fileno())

    def leave() -> None:
        number = sockets[0].recv(1)[0]
        try:
            rescue()
        finally:
            app.exit(SIGNALLED + number)

    QSocketNotifier(sockets[0].fileno(), QSocketNotifier.Type.Read, app).activated.connect(leave)
    for each in SIGNALS:
        # One that is ignored, as under `nohup`, stays so.
        if signal.getsignal(each) != signal.SIG_IGN:
            # Should the event loop be stuck, a second Ctrl+C still ends the program.
            signal.signal(each, lambda *_: signal.signal(signal.SIGINT, signal.SIG_DFL))
