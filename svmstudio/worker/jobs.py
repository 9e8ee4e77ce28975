"""The jobs that fit and draw a project."""

from svmstudio.analysis.analyst import Analysis, Analyst, Request
from svmstudio.worker.process import JobContext

# A solve gets this long before a newer request may cut it short, so that a long drag still shows answers.
PATIENCE_SECONDS = 0.1


def analyse(context: JobContext, request: Request) -> Analysis:
    """Answer the canvas, warm-started from the last request."""
    if "analyst" not in context.memory:
        context.memory["analyst"] = Analyst()
    analyst: Analyst = context.memory["analyst"]
    return analyst.analyse(request, context.cancelled, lambda: context.overtaken(PATIENCE_SECONDS), context.report)
