"""Rules of the source that the import contracts cannot state."""

import ast
from collections import Counter
from pathlib import Path

import pytest

import svmstudio
from svmstudio.core.kernels.registry import KERNELS

PACKAGE = Path(svmstudio.__file__).parent
TREES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
KERNEL_CLASSES = {kernel.__name__ for kernel in KERNELS.values()}


def places(is_found, within=("",), outside=()):
    return [
        f"{path}:{node.lineno}"
        for path, tree in TREES.items()
        if path.startswith(within) and not path.startswith(outside)
        for node in ast.walk(tree)
        if is_found(node)
    ]


def is_kernel_identity(node):
    is_name = isinstance(node, ast.Constant) and node.value in set(KERNELS) - {"logistic"}  # That is also a layer.
    return is_name or (isinstance(node, ast.Name) and node.id in KERNEL_CLASSES)


def tells_kernels_apart(node):
    """Find comparisons with a kernel's name or class, tests of its type, and tables keyed by its name."""
    if isinstance(node, ast.Compare):
        operands = [node.left, *node.comparators]
    elif isinstance(node, ast.Call) and getattr(node.func, "id", None) in ("isinstance", "issubclass"):
        operands = node.args[1:]
    elif isinstance(node, ast.Dict):
        return sum(map(is_kernel_identity, node.keys)) > 1
    else:
        return isinstance(node, ast.MatchValue) and is_kernel_identity(node.value)
    return any(is_kernel_identity(each) for operand in operands for each in getattr(operand, "elts", [operand]))


@pytest.mark.parametrize(
    "code", ["k.name == 'rbf'", "name in ('linear', 'poly')", "isinstance(k, RBF)", "{'rbf': 1, 'poly': 2}"]
)
def test_the_search_finds_each_way_to_tell_kernels_apart(code):
    assert any(map(tells_kernels_apart, ast.walk(ast.parse(code))))


def test_kernels_are_told_apart_only_by_their_capabilities():
    assert places(tells_kernels_apart, outside=("core/kernels/", "files/project/v1", "files/project/upgrade")) == []


def test_a_class_name_means_one_thing():
    names = Counter(node.name for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_one_thing_is_assigned_on_a_line():
    def is_packed(node):
        return isinstance(node, ast.Assign) and all(
            isinstance(side, ast.Tuple) for side in (node.targets[0], node.value)
        )

    assert places(is_packed) == []


def test_only_the_frame_decides_what_a_hidden_answer_hides():
    def reads_the_flag(node):
        return isinstance(node, ast.Attribute) and node.attr == "hide_answer"

    assert places(reads_the_flag, outside=("analysis/frame", "files/project/")) == []


def test_only_markers_and_exports_look_behind_a_hidden_answer():
    def reveals(node):
        return isinstance(node, ast.Attribute) and node.attr == "revealed"

    marking = ("ui/pages/answer.py", "ui/scenes/question_form.py")
    exporting = ("ui/exporting/figure_jobs.py",)
    # A question states its given numbers.
    marking += ("analysis/live_numbers.py",)
    # The speaker is told the answer, and an author is warned where a caption gives it away.
    marking += ("analysis/questions.py", "analysis/giveaways.py")
    # The session times a solve whether it is shown or not.
    assert places(reveals, outside=(*marking, *exporting, "ui/session.py")) == []
