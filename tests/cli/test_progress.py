import io
import sys

from svmstudio.cli import progress
from svmstudio.cli.progress import terminal_progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_shows_the_title_and_the_share_and_gets_its_cursor_back(monkeypatch, qtbot):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", Terminal())
    with terminal_progress("Reading [b].csv") as report:
        report(0.4)
        qtbot.waitUntil(lambda: "40%" in sys.stderr.getvalue())
    assert "Reading [b].csv" in sys.stderr.getvalue()
    assert "\x1b[?25h" in sys.stderr.getvalue()


def test_quick_work_shows_nothing(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 100)
    monkeypatch.setattr(sys, "stderr", Terminal())
    with terminal_progress("Fitting") as report:
        report(1)
    assert not sys.stderr.getvalue()
