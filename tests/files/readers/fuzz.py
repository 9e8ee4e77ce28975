"""Feeds damaged files to the readers. Each must give data or a refusal, within caps on time and memory.

For a long run: python -m tests.files.readers.fuzz COUNT [SEED]
"""

import bz2
import gzip
import random
import sys
import tempfile
import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

from svmstudio.core.errors import DataError
from svmstudio.files.project.project_file import decode_project, encode_project
from svmstudio.files.readers.matching import read_matching
from svmstudio.files.readers.pasted_rows import fitting_rows, joined
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_content, read_table
from svmstudio.files.readers.restored_table import restored_table
from svmstudio.files.readers.table import ReadOptions
from svmstudio.project.project import Project
from tests.files.readers.samples import CSV, LIBSVM, XLS, imported, unzipped, zipped
from tests.files.readers.test_delimited import WITH_HEADER
from tests.files.readers.test_formats import SAME_POINTS

MOST_CPU_SECONDS = 5
MOST_MEMORY = 2 << 30
FILES = (*WITH_HEADER.values(), *[*SAME_POINTS.values()] * 3, *[XLS] * 6, "%PDF-1.4\n", '[{"a": 1}]')
SEEDS = [content.encode() if isinstance(content, str) else content for content in FILES]
READINGS = [
    *[ReadOptions()] * 20,
    *(ReadOptions(sheet=sheet) for sheet in ("1", "Xval")),
    *(ReadOptions(encoding=encoding) for encoding in ("utf-16", "shift_jis")),
    *(ReadOptions(decimal=decimal) for decimal in (".", ",")),
]
LABEL_SEEDS = [b"1\n2\n3\n1\n", b"auk\ngull\nauk\ntern\n", b"1 2 3 1", b",x\n1,a\n2,b\n3,a\n4,c\n"]
TOKENS = [
    *(text.encode() for text in ",;\t\"'\n\r :#%@{}?-.e\\\0−٣²\ufeff"),
    *(
        b"nan",
        b"inf",
        b"1e999",
        b"1e-999",
        b"99999999999",
        b"1,234",
        b"-1",
        b"0",
        b"@data",
        b"sep=",
        b"Total",
        b"9" * 5000,
    ),
    *(
        b"\xff\xff\xff\x7f",
        b"\xff\xff\xff\xff",
        b"\0\0\0\0",
        b"\x0e\0\0\0",
        b"\x01",
        b"\x08",
        b" " * 3000,
        b"1," * 2000,
    ),
]


def damaged(content, rng):
    if content.startswith(b"PK") and rng.random() < 0.85:
        members = unzipped(content)
        name = rng.choice(
            [n for n in members if n.endswith((".npy", "content.xml", "sheet1.xml", "book.xml", "Strings.xml"))]
        )
        return zipped(members | {name: damaged(members[name], rng)})
    data = bytearray(content)
    # Binary formats are full of lengths, so most changes that get past the first check keep the size.
    in_place = content.startswith((b"MATLAB", b"\x93NUMPY", b"\0\0\0\0", XLS[:4])) and rng.random() < 0.9
    for _ in range(rng.choice([1, 1, 1, 2, 3, 8])):
        at = rng.randrange(128 if content.startswith(b"MATLAB") and len(data) > 128 else 0, len(data) + 1)
        piece = rng.choice(
            [rng.choice(TOKENS), rng.choice(TOKENS), rng.randbytes(1), data[rng.randrange(at + 1) : at], b""]
        )
        if in_place:
            data[at : at + len(piece[:8])] = piece[:8]
        else:
            data[at : at + rng.choice([0, 0, 1, 2, 10, len(data)])] = piece
    if rng.random() < 0.02:
        packed = rng.choice([gzip.compress(data, mtime=0), bz2.compress(data)])
        return damaged(packed, rng) if rng.random() < 0.5 else packed
    return bytes(data)


def check_kept_whole(data):
    """Whatever can be opened can be saved, opened again and prepared again."""
    project = Project.opening(data)
    assert decode_project(encode_project(project)) == project
    restored = restored_table(data)
    assert preview(restored.table, restored.options)[1] is not None


def outcome(content, rng, scratch):
    try:
        table = read_content(content, rng.choice(READINGS))
        columns = range(len(table.columns))
        features = tuple(rng.sample(columns, min(len(columns), 2)))
        task = rng.choice([None, "classify", "regress", "novelty"])
        classes = rng.choice([None, (None, None), (None, "1")])
        preview(
            table, ImportOptions(task, rng.choice(columns or [None]), features, classes, "fill", rng.random() < 0.8)
        )
        summary, data = preview(table, ImportOptions(rng.choice([None, None, "novelty"])))
        if data is not None:
            check_kept_whole(data)
        if rng.random() < 0.1:
            project = Project.opening(imported(rng.choice([CSV, LIBSVM])).data)
            with suppress(DataError):
                if rows := fitting_rows(table, project.data, 1):
                    joined(project, rows)
        if rng.random() < 0.2:
            scratch.write_bytes(content)
            training = rng.choice([data, None, None]) or imported(rng.choice([CSV, LIBSVM])).data
            read_matching(scratch, training, labelled=rng.random() < 0.5)
        elif rng.random() < 0.2:
            scratch.write_bytes(content)
            labels = scratch.with_name("labels")
            labels.write_bytes(rng.choice([content, damaged(rng.choice(LABEL_SEEDS), rng)]))
            preview(read_table(scratch, ReadOptions(labels=labels)), ImportOptions(task))
    except DataError:
        return "refused"
    assert (data is None) == bool(summary.problem)
    return "refused" if data is None else "read"


def any_case(rng, scratch):
    return outcome(damaged(rng.choice(SEEDS), rng), rng, scratch)


def main(count, seed=0, case=any_case):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    warnings.simplefilter("error")
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for number in range(seed, seed + count):
            # A crash in a library leaves no traceback, so the case is named beforehand.
            print(f"\rcase {number}", end=" ", file=sys.stderr)
            rng = random.Random(number)
            start = time.process_time()
            tally[case(rng, Path(folder) / "case")] += 1
            assert time.process_time() - start < MOST_CPU_SECONDS
    print(tally["read"], "read,", tally["refused"], "refused")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
