"""A quicker start for the worker processes, whose imports would otherwise take most of a short test."""

import multiprocessing
import sys

from svmstudio.ui.app import ANALYSIS_MODULES
from svmstudio.worker import process

WORKERS_MODULES = (
    *ANALYSIS_MODULES,
    "svmstudio.ui.studio",
    "svmstudio.worker.importing",
    "svmstudio.worker.transfer",
    "pandas",
    "qpsolvers",
    "scipy.optimize",
    "sklearn.feature_extraction.text",
    "ziamath",
)


def quickest_start_method():
    """On Linux, each worker can be forked from a process that has made the imports."""
    if sys.platform != "linux":
        return process.START_METHOD
    multiprocessing.set_forkserver_preload(list(WORKERS_MODULES))
    return "forkserver"
