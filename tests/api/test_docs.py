"""The examples in docs/python.md run, and print what the page says they do."""

import re
from pathlib import Path

import pytest

from tests.api.sklearn_suite import DIFFERENCES

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")


@pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
def test_the_examples_print_what_their_comments_say(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    examples = re.findall(r"^```python\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)
    assert examples
    names = {}
    for example in examples:
        exec(example, names)
        assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)\s+# (.*)", example)


def test_each_failure_of_sklearns_own_tests_is_a_listed_difference():
    assert [row for row in DIFFERENCES.values() if f"\n| {row} |" not in PAGE] == []
