"""Linear fits of sparse data beside SVC on the same sparse matrix, and the memory that large sparse data takes."""

import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.datasets import dump_svmlight_file
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from svmstudio.core.features import is_sparse
from svmstudio.core.fitting import fit_machine
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.settings import Settings
from tests.benchmarks.reading import read
from tests.benchmarks.rows import Row
from tests.benchmarks.solver import timed, verify
from tests.sparse_data import word_counts

REPEATS = 5


def published_row(work, target, path, cost):
    data = read(path).data
    assert is_sparse(data.x)
    settings = Settings(Linear(), CSVC(cost=cost))
    ours, machine = min((timed(fit_machine, data, settings) for _ in range(REPEATS)), key=lambda result: result[0])
    verify(data, settings, machine)
    x = with_short_indices(data.x)
    theirs = min(timed(SVC(kernel="linear", C=cost).fit, x, data.targets)[0] for _ in range(REPEATS))
    return Row(f"Cold, sparse: {work}", f"≤ {target}× SVC", f"{ours / theirs:.2g}× ({1e3 * ours:,.0f} ms)")


def with_short_indices(x):
    """scikit-learn takes only indices of 32 bits."""
    return csr_array((x.data.copy(), x.indices.astype(np.int32), x.indptr.astype(np.int32)), shape=x.shape)


def read_and_fit(path):
    """Return the seconds to read and to fit, and the process's peak memory in bytes."""
    with threadpool_limits(1):
        reading, imported = timed(read, path)
        settings = Settings(Linear())
        fitting, machine = timed(fit_machine, imported.data, settings)
    peak = peak_memory()
    verify(imported.data, settings, machine)
    return reading, fitting, peak


def peak_memory():
    """Linux's `ru_maxrss` would start from that of the parent process."""
    if sys.platform != "linux":
        return np.nan
    return 1024 * int(Path("/proc/self/status").read_text("utf-8").partition("VmHWM:")[2].split()[0])


def memory_row(count, width, words, target):
    x, y = word_counts(count, width, words)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "documents"
        dump_svmlight_file(with_short_indices(TfidfTransformer().fit_transform(x)), y, str(path), zero_based=False)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            reading, fitting, peak = process.submit(read_and_fit, path).result()
    work = f"{count:,} documents with {width:,} words, {x.nnz / 1e6:.1f} million non-zeros, from LIBSVM"
    return Row(work, target, f"{peak / 1e9:.2f} GB; read in {reading:.1f} s, fitted in {fitting:.1f} s")


def rows(data_folder):
    if data_folder:
        with threadpool_limits(1):
            yield published_row("Reuters, tf-idf, 1,554 × 12,068", 0.05, data_folder / "ReutersGrain-train.arff", 1.0)
            yield published_row("Ng's spam, 4,000 × 1,899, C = 0.1", 0.25, data_folder / "spamTrain.mat", 0.1)
    yield memory_row(20_000, 100_000, 150, "< 1 GB")
    yield memory_row(20_000, 2_000_000, 150, "< 1 GB")
