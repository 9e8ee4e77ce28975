"""How quickly large files are read, beside a peer, and how time and memory grow with the file."""

import tempfile
import time
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import load_svmlight_file

from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.reading import read_table
from tests.benchmarks.rows import Row

ROWS, FEATURES = 100_000, 10


def clean(x, label):
    return ",".join([*(f"{value:.5f}" for value in x), str(label)])


def untidy(x, label):
    cells = [f"{value:.5f}".replace(".", ",") if abs(value) < 3 else "NA" for value in x]
    return ";".join([*cells, ("nein", "grün")[label]])


def libsvm(x, label):
    return " ".join([str(label), *(f"{j}:{value:.5f}" for j, value in enumerate(x, 1))])


def message(x, label):
    return f"{('ham', 'spam')[label]}\t" + " ".join(f"w{abs(value):.3f}".replace(".", "") for value in x)


def written(folder, spell, count):
    points = np.random.default_rng(0).normal(size=(count, FEATURES)).tolist()
    path = folder / f"{spell.__name__}-{count}"
    path.write_text("\n".join(spell(x, int(x[0] > 0)) for x in points), "cp1252")
    return path


def read(path):
    table = read_table(path)
    return build_dataset(table, guess_choices(table))


def seconds(work):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(3))


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def rows(data_folder: Path | None) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder, shape = Path(name), f"{ROWS:,} × {FEATURES + 1}"
        path = written(folder, clean, ROWS)
        ours, peer = seconds(partial(read, path)), seconds(partial(np.genfromtxt, path, delimiter=","))
        yield Row(f"Read a CSV file, {shape}", "< 2 s", f"{ours:.2f} s ({ours / peer:.1f} × numpy.genfromtxt)")
        taken = seconds(partial(read, written(folder, untidy, ROWS)))
        yield Row("The same with semicolons, decimal commas, gaps and Windows-1252", "< 2 s", f"{taken:.2f} s")
        sparse = written(folder, libsvm, ROWS)
        taken, peer = seconds(partial(read, sparse)), seconds(partial(load_svmlight_file, str(sparse)))
        yield Row(f"Read a LIBSVM file, {shape}", "< 2 s", f"{taken:.2f} s ({taken / peer:.1f} × scikit-learn)")
        taken = seconds(partial(read, written(folder, message, ROWS)))
        yield Row(f"Read {ROWS:,} messages of {FEATURES} words, and count their words", "< 2 s", f"{taken:.2f} s")
        larger = written(folder, clean, 4 * ROWS)
        growth = seconds(partial(read, larger)) / ours
        small, large = peak_bytes(partial(read, path)), peak_bytes(partial(read, larger))
        result = f"time × {growth:.1f}, memory × {large / small:.1f} ({small / 1e6:.0f} to {large / 1e6:.0f} MB)"
        yield Row("Read a CSV file with 4 times the rows", "about × 4", result)
