from dataclasses import replace

import pytest

from svmstudio.analysis.wording import class_title
from svmstudio.project import editing


@pytest.mark.parametrize(
    ("names", "titles"),
    [
        (("-1", "1.0"), ["−1", "+1"]),
        (("0", "1"), ["−1 “0”", "+1 “1”"]),
        (("1", "-1"), ["−1 “1”", "+1 (-1)"]),
        (("no", "yes"), ["−1 (no)", "+1 (yes)"]),
    ],
)
def test_both_classes_are_named_or_neither(names, titles):
    data = replace(editing.blank().data, class_names=names)
    assert [class_title(data, label) for label in (-1, 1)] == titles
