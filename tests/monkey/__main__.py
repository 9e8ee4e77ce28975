"""A long run of the monkey: `python -m tests.monkey STEPS [SEED]`.

Each fault is printed once, with the steps that led to it, and its project is saved in the temporary folder.
"""

import os
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from svmstudio.core.formulations.registry import FORMULATIONS
from svmstudio.files.project.project_file import write_project
from svmstudio.ui.application import application
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.pages.registry import VIEWS
from svmstudio.ui.studio import build_window
from svmstudio.worker import process
from tests.driver import User
from tests.forking import quickest_start_method
from tests.monkey.monkey import Monkey


class FaultLog:
    def __init__(self, monkey, seed):
        self.counts = Counter()
        self._monkey = monkey
        self._seed = seed

    def record(self, kind, error, trace):
        place = traceback.extract_tb(trace)[-1]
        fault = f"{kind.__name__} at {Path(place.filename).name}:{place.lineno}"
        self.counts[fault] += 1
        if self.counts[fault] > 1:
            return
        # A fault in a slot or a paint does not pass through the monkey, which adds the steps to all others.
        if not hasattr(error, "__notes__"):
            error.add_note(self._monkey.last_steps())
        path = Path(tempfile.gettempdir()) / f"monkey-{self._seed}-{len(self.counts)}.svmproj"
        error.add_note(f"The project is in {path}")
        traceback.print_exception(error)
        write_project(path, self._monkey.user.project)


def print_totals(monkey, faults):
    """Print what was done. A view or a formulation that was never reached is listed with 0 steps."""
    totals = {
        "steps": monkey.steps,
        "actions": dict(monkey.actions),
        "views": dict.fromkeys(VIEWS, 0) | monkey.views,
        "formulations": dict.fromkeys(FORMULATIONS, 0) | monkey.formulations,
        "checks": dict(monkey.checker.done),
        "faults": dict(faults.counts),
    }
    for title, total in totals.items():
        print(f"{title}: {total}")


def main(steps, seed=0):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    process.START_METHOD = quickest_start_method()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SVMSTUDIO_HOME"] = folder
        application()
        window = build_window()
        window.show()
        window.documents.start(sample_project("moons"), None)
        monkey = Monkey(User(window), seed, Path(folder))
        faults = FaultLog(monkey, seed)
        sys.excepthook = faults.record
        while monkey.steps < steps:
            try:
                monkey.run(steps - monkey.steps)
            except Exception:
                faults.record(*sys.exc_info())
        window.shut_down()
    print_totals(monkey, faults)
    return int(bool(faults.counts))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
