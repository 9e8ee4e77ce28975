"""Seeded damage to project files of every format. For a long run: python -m tests.files.project.fuzz 100000"""

import copy
import json
import random
import sys
from collections import Counter

from svmstudio.core.errors import StudioError
from svmstudio.files.project.project_file import VERSION, decode_project, encode_project
from tests.files.projects import SAVED

_ODD_VALUES = [
    None, True, False, 0, -1, 1, 2, 3, 2**31, 2**63 - 1, 2**63, 10**400, -0.5, 1e-320, 1e99, 1e308, -1e308,
    float("nan"), "", "none", "regress", "\0", "\ud800", "AAAA", [], [[]], [0], [0, 0], [1e308, -1e308],
    [10**7, 10**7], [50_000_000], [0, 50_000_000], {}, {"dataset": 1}, {"dataset": 99}, {"shape": [1], "packed": ""},
    "linear", "poly", "c_svc", "epsilon_svr", "dense", "csr", [1, 1, 1], {"degree": 99},
    "novelty", "classify", "ovr", "nu_svc", "nu_svr", "one_class", {"nu": 2}, [None, 0], [2, 1], ["a", "b", "c"],
]  # fmt: skip


def damaged_files(version, count, seed=0):
    rng = random.Random(seed)
    original = (SAVED / f"format-{version}" / "every-field.svmproj").read_bytes()
    tree = json.loads(original)
    for _ in range(count):
        yield _damaged_bytes(original, rng) if rng.random() < 0.3 else _damaged_tree(tree, rng)


def outcome(content):
    """Return "refused" or "opened". Anything else that happens is a fault."""
    try:
        project = decode_project(content)
    except StudioError as error:
        message = str(error)
    else:
        assert decode_project(encode_project(project)) == project
        return "opened"
    assert 10 < len(message) < 400
    return "refused"


def _damaged_bytes(original, rng):
    content = bytearray(original)
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(content) + 1)
        content[start : start + rng.choice([0, 1, 1, 8, 10**6])] = rng.randbytes(rng.choice([0, 1, 1, 4]))
    return bytes(content)


def _damaged_tree(original, rng):
    tree = copy.deepcopy(original)
    for _ in range(rng.randint(1, 2)):
        places = list(_places(tree))
        parent, key = rng.choice(places)
        other, other_key = rng.choice(places)
        if rng.random() < 0.15:
            del parent[key]
        else:
            parent[key] = copy.deepcopy(other[other_key] if rng.random() < 0.15 else rng.choice(_ODD_VALUES))
    return json.dumps(tree).encode()


def _places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


if __name__ == "__main__":
    for version in range(1, VERSION + 1):
        print(f"Format {version}:", Counter(map(outcome, damaged_files(version, int(sys.argv[1]), seed=1))))
