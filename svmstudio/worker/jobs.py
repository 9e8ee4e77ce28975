"""The general jobs: analyse a project, call a plain function, or stream the states of a generator."""

import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from svmstudio.analysis.analyst import Analysis, Analyst, Request
from svmstudio.core.two_cores import offering_process
from svmstudio.worker.helper_process import in_helper_process
from svmstudio.worker.process import JobContext

T = TypeVar("T")

# A solve gets this long before a newer request may cut it short, so that a long drag still shows answers.
LEAST_SOLVE_SECONDS = 0.1
# The least time between two reports of progress.
REPORT_SECONDS = 0.1
# Reporting may take at most about this part of the time.
REPORT_SHARE = 0.15


def analyse(context: JobContext, request: Request, *, previews: bool = True) -> Analysis:
    """Fit and draw a project, warm-started from the last request. Previews are reported as the job's progress."""
    if "analyst" not in context.memory:
        context.memory["analyst"] = Analyst()
    analyst: Analyst = context.memory["analyst"]
    report = context.report if previews else None
    return analyst.analyse(
        request, context.cancelled, lambda: context.overtaken(LEAST_SOLVE_SECONDS), report, context.overtaken
    )


def call(_: JobContext, function: Callable[..., T], *arguments: object) -> T:
    return function(*arguments)


def stream(
    context: JobContext,
    generator: Callable[..., Iterator[Any]],
    summarise: Callable[[Any], object] | None,
    *arguments: object,
) -> object:
    """Run `generator(*arguments, cancelled)`, report some of its states as progress, and return the last.

    The first state is always reported. `summarise` converts only the states that are sent.
    The result is None if there was no state.
    """
    summarise = summarise or (lambda state: state)
    next_report = 0.0
    state = None
    with offering_process(in_helper_process):
        for state in generator(*arguments, context.cancelled):
            start = time.monotonic()
            if start >= next_report:
                context.report(summarise(state))
                next_report = start + max(REPORT_SECONDS, (time.monotonic() - start) / REPORT_SHARE)
    return None if state is None else summarise(state)
