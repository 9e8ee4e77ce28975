"""Waits for the workers, and tells a hang from a machine that is busy with other programs."""

import time
from contextlib import suppress

import psutil

from tests.driver import pause

MOST_CPU_SECONDS = 60
MOST_IDLE_SECONDS = 30
LONGEST_POLL_MS = 50


def wait_while_working(condition):
    """Wait until the condition holds. Fail if the workers compute for too long, or if none of them computes."""
    started = time.monotonic()
    looked = started
    first_cpu = {}
    cpu = {}
    idle_seconds = 0
    while not condition():
        now = time.monotonic()
        pause(min(1 + round(100 * (now - started)), LONGEST_POLL_MS))
        if now - looked < 1:
            continue
        looked = now
        is_idle = True
        for worker in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                cpu[worker] = sum(worker.cpu_times()[:2])
                first_cpu.setdefault(worker, cpu[worker])
                is_idle &= worker.status() != psutil.STATUS_RUNNING
        idle_seconds += is_idle
        assert idle_seconds < MOST_IDLE_SECONDS, "no answer came, and no worker is computing one"
        assert sum(cpu.values()) - sum(first_cpu.values()) < MOST_CPU_SECONDS, "the workers computed for too long"
