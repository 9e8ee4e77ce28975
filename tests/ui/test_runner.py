import numpy as np
import psutil
import pytest
from PySide6.QtCore import QObject, QTimer
from PySide6.QtTest import QSignalSpy
from PySide6.QtWidgets import QWidget

from svmstudio.ui import runner as runners
from svmstudio.ui.runner import JobCrashedError, JobFaultError, JobStoppedError, Runner
from tests import sample_jobs
from tests.driver import wait_until


class Listener(QObject):
    def __init__(self):
        super().__init__()
        self.runner = Runner(self)
        self.heard = []

    def submit(self, function, *arguments):
        hear = self.heard.append
        self.runner.submit(function, *arguments, done=hear, failed=hear, progress=hear)

    def start(self, function):
        self.heard.clear()
        self.submit(function)
        wait_until(lambda: self.heard == ["started"])

    def finish(self):
        wait_until(lambda: not self.runner.busy)
        return self.heard[-1]


@pytest.fixture
def listener(qapp):
    listener = Listener()
    yield listener
    listener.runner.close()


def test_only_the_newest_waiting_job_runs_and_a_late_result_still_arrives(listener):
    listener.start(sample_jobs.unresponsive)
    for value in range(5):
        listener.submit(sample_jobs.echo, value)
    listener.runner.cancel()
    listener.start(sample_jobs.responsive)
    listener.submit(sample_jobs.echo, "new")
    listener.finish()
    assert listener.heard == ["started", "partial", "new"]


def test_stop_gets_a_partial_answer_or_else_ends_the_process(listener):
    listener.start(sample_jobs.responsive)
    listener.runner.stop()
    assert listener.finish() == "partial"
    listener.start(sample_jobs.unresponsive)
    pid = listener.runner.pid
    listener.runner.stop()
    assert isinstance(listener.finish(), JobStoppedError)
    assert not psutil.pid_exists(pid)


def test_a_killed_process_is_restarted_and_its_job_run_again(listener):
    listener.start(sample_jobs.responsive)
    psutil.Process(listener.runner.pid).kill()
    wait_until(lambda: listener.heard == ["started", "started"])
    listener.submit(sample_jobs.die)
    assert isinstance(listener.finish(), JobCrashedError)
    listener.submit(sample_jobs.refuse)
    assert str(listener.finish()) == "Not like that."


def test_stop_also_ends_an_unresponsive_job_that_was_still_waiting(listener):
    listener.start(sample_jobs.unresponsive)
    listener.submit(sample_jobs.unresponsive)
    listener.runner.stop()
    assert isinstance(listener.finish(), JobStoppedError)


def test_a_job_that_cannot_be_sent_fails_alone_and_large_arrays_arrive_intact(listener, qtbot):
    with qtbot.capture_exceptions() as faults:
        listener.submit(sample_jobs.echo, lambda: None)
        assert isinstance(listener.finish(), JobFaultError)
    assert "pickle" in str(faults[0][1])
    arrays = [np.arange(400_000.0).reshape(-1, 4) + shift for shift in range(3)]
    arrays[2] = arrays[2].T
    arrays[0].flags.writeable = False
    arrays[2].flags.writeable = False
    listener.submit(sample_jobs.echo, arrays)
    for sent, back in zip(arrays, listener.finish(), strict=True):
        assert np.array_equal(sent, back)
        assert sent.flags.writeable == back.flags.writeable


def wait_for_idle_check(runner):
    checks = QSignalSpy(runner.findChild(QTimer).timeout)
    wait_until(checks.count)


def test_a_process_ends_when_idle_out_of_sight_and_with_its_parent(qapp, monkeypatch):
    monkeypatch.setattr(runners, "IDLE_MS", 5)
    page = QWidget()
    heard = []
    runner = Runner(page)
    page.show()
    runner.submit(sample_jobs.echo, 1, done=heard.append, failed=heard.append)
    wait_until(lambda: heard)
    wait_for_idle_check(runner)
    idle = runner.pid
    assert psutil.Process(idle).is_running()
    page.hide()
    wait_until(lambda: not psutil.pid_exists(idle))

    runner.submit(sample_jobs.unresponsive, done=heard.append, failed=heard.append, progress=heard.append)
    wait_until(lambda: heard == [1, "started"])
    busy = runner.pid
    wait_for_idle_check(runner)
    assert psutil.pid_exists(busy)
    page.deleteLater()
    wait_until(lambda: not psutil.pid_exists(busy))


def test_closing_ends_a_busy_process(listener):
    listener.start(sample_jobs.unresponsive)
    pid = listener.runner.pid
    listener.runner.close()
    assert not psutil.pid_exists(pid)
