"""Run scikit-learn's own SVM tests on our estimators: `python -m tests.api.sklearn_suite [PYTEST OPTIONS]`.

Tests that fit none of the five estimators, such as those of LinearSVC, are counted apart. The exit status is 0 if the
failures are exactly those that `DIFFERENCES` lists.
"""

import sys
from collections import Counter
from pathlib import Path

import pytest
import sklearn.svm

import svmstudio
from svmstudio.api.estimators.base import SupportVectorEstimator

NAMES = ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM")
# Each failing test, with its row in the table of differences in docs/python.md.
DIFFERENCES = {
    "test_libsvm_parameters": "The last digits",
    "test_custom_kernel_not_array_input": "The last digits",
    "test_svc_ovr_tie_breaking": "Ties",
    "test_libsvm_convergence_warnings": "`max_iter`, `n_iter_`",
    "test_timeout": "`max_iter`, `n_iter_`",
    "test_n_iter_libsvm": "A ν that gives no boundary",
    "test_svr_errors": "A kernel matrix of the wrong shape, or not symmetric",
    "test_bad_input": "Sparse X after a dense fit",
    "test_probability_raises_futurewarning": "`probability`, `probA_`, `probB_`",
    "test_svc_nusvc_probA_probB_deprecated": "`probability`, `probA_`, `probB_`",
    "test_negative_weights_svc_leave_just_one_label": "Messages",
    "test_svc_nonfinite_params": "Messages",
    "test_tweak_params": "Private attributes",
    "test_svc_raises_error_internal_representation": "Private attributes",
}


class Tally:
    """A pytest plugin that notes the outcome of each test which makes use of one of our estimators."""

    def __init__(self):
        self.outcomes = {}
        self.others = 0
        self._is_ours = False

    @pytest.fixture(autouse=True)
    def watch_estimators(self, monkeypatch):
        def noting(method):
            def noted(*arguments):
                self._is_ours = True
                return method(*arguments)

            return noted

        for name in ("_fit", "__sklearn_is_fitted__"):
            monkeypatch.setattr(SupportVectorEstimator, name, noting(getattr(SupportVectorEstimator, name)))

    def pytest_runtest_logstart(self):
        self._is_ours = False

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            if self._is_ours or report.failed:
                self.outcomes[report.nodeid] = report.outcome
            else:
                self.others += 1


def function_name(node_id):
    return node_id.split("::")[1].split("[")[0]


def main():
    for name in NAMES:
        setattr(sklearn.svm, name, getattr(svmstudio, name))
    folder = Path(sklearn.svm.__file__).parent / "tests"
    files = [str(folder / name) for name in ("test_svm.py", "test_sparse.py")]
    tally = Tally()
    status = pytest.main([*files, "-q", "--tb=no", "-p", "no:cacheprovider", *sys.argv[1:]], plugins=[tally])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        return status
    failed = Counter(function_name(test) for test, outcome in tally.outcomes.items() if outcome == "failed")
    counts = ", ".join(f"{count} {outcome}" for outcome, count in Counter(tally.outcomes.values()).items())
    print(f"\nscikit-learn {sklearn.__version__}: {counts}. Another {tally.others} use none of our estimators.")
    for name, count in failed.items():
        print(f"  {name} ({count}): {DIFFERENCES.get(name, 'NOT A LISTED DIFFERENCE')}")
    outdated = DIFFERENCES.keys() & set(map(function_name, tally.outcomes)) - failed.keys()
    for name in sorted(outdated):
        print(f"  {name} is listed as a difference, but passes")
    return int(bool(outdated or failed.keys() - DIFFERENCES.keys()))


if __name__ == "__main__":
    sys.exit(main())
