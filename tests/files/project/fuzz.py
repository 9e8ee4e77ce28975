"""Damages the saved projects of every format. Each must open or be refused, within caps on time and memory.

For a long run: python -m tests.files.project.fuzz COUNT [SEED]
"""

import copy
import json
import sys
from contextlib import suppress

import numpy as np

from svmstudio.analysis.analyst import Analyst, Request
from svmstudio.analysis.captions import caption_pieces
from svmstudio.analysis.frame import Frame
from svmstudio.analysis.live_numbers import LiveNumbers
from svmstudio.analysis.scenes import as_project
from svmstudio.analysis.viewport import Viewport
from svmstudio.core.errors import StudioError
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.files.readers.preview import preview
from svmstudio.files.readers.restored_table import restored_table
from tests.files.projects import SAVED
from tests.files.readers.fuzz import main

_ORIGINALS = [path.read_bytes() for path in sorted(SAVED.glob("*/*"))]
# This file alone has the sources, the steps and the state of the pages.
_ORIGINALS += [(SAVED / "format-2" / "every-field.svmproj").read_bytes()] * 6
_MOST_POINTS_SOLVED = 100
_ODD_VALUES = [
    None, True, False, 0, -1, 1, 2, 3, 2**31, 2**63 - 1, 2**63, 10**400, -0.5, 1e-320, 1e99, 1e308, -1e308,
    float("nan"), "", "none", "regress", "\0", "\ud800", "AAAA", [], [[]], [0], [0, 0], [1e308, -1e308],
    [10**7, 10**7], [50_000_000], [0, 50_000_000], {}, {"dataset": 1}, {"dataset": 99}, {"shape": [1], "packed": ""},
    "linear", "poly", "c_svc", "epsilon_svr", "dense", "csr", [1, 1, 1], {"degree": 99},
    "novelty", "classify", "ovr", "nu_svc", "nu_svr", "one_class", {"nu": 2}, [None, 0], [2, 1], ["a", "b", "c"],
    "typed", "x9*z9", "log(dot(x, z))", "x1 - z1", "1/x1, x7", "(" * 999, "{{mu 99}} $\\frac{$", "smo", "margin",
]  # fmt: skip


def project_case(rng, _scratch):
    original = rng.choice(_ORIGINALS)
    content = _damaged_bytes(original, rng) if rng.random() < 0.2 else _damaged_tree(original, rng)
    try:
        project = decode_project(content)
    except StudioError as error:
        message = str(error)
    else:
        assert decode_project(encode_project(project)) == project
        _use_what_is_new(project, decode_project(original))
        return "read"
    assert 10 < len(message) < 400
    return "refused"


def _use_what_is_new(project, original):
    """Solve, caption and prepare again each state that the damage has changed, as the window would."""
    states = [(as_project(each), each.caption) for each in project.scenes if each not in original.scenes]
    if (project.data, project.settings, project.view) != (original.data, original.settings, original.view):
        states.append((project, ""))
    for state, caption in states[:2]:
        caption_pieces(caption)
        if len(state.data) <= _MOST_POINTS_SOLVED:
            # A damaged number may overflow, which the verdict then says.
            with suppress(StudioError), np.errstate(all="ignore"):
                analysis = Analyst().analyse(Request(state, Viewport((-4, 4, -3, 3), 200, 150)))
                LiveNumbers(Frame.of(state, analysis)).filled(caption)
            with suppress(StudioError):
                restored = restored_table(state.data)
                preview(restored.table, restored.options)


def _damaged_bytes(original, rng):
    content = bytearray(original)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(content) + 1)
        content[start : start + rng.choice([0, 1, 1, 8, 10**6])] = rng.randbytes(rng.choice([0, 1, 1, 4]))
    return bytes(content)


def _damaged_tree(original, rng):
    tree = json.loads(original)
    for _ in range(rng.randint(1, 2)):
        # Each field is as likely as any other, however often the file repeats it.
        by_field = {}
        for field, *place in _places(tree):
            by_field.setdefault(field, []).append(place)
        places = rng.choice(list(by_field.values()))
        parent, key = rng.choice(places)
        other, other_key = rng.choice(places)
        if rng.random() < 0.15:
            del parent[key]
        else:
            parent[key] = copy.deepcopy(other[other_key] if rng.random() < 0.4 else rng.choice(_ODD_VALUES))
    return json.dumps(tree).encode()


def _places(node, path=()):
    """Yield the field, the parent and the key of each value. A field is the last three keys that lead to it."""
    for key in node if isinstance(node, dict) else range(len(node)):
        field = (*path, key if isinstance(key, str) else 0)[-3:]
        yield field, node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key], field)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]), case=project_case)
