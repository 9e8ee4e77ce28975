"""Small sparse problems, and files of them."""

import numpy as np
from scipy.sparse import csr_array

from svmstudio.core.dataset import Dataset
from svmstudio.core.features import in_places

WIDE = 2_000_000


def word_counts(rows=60, width=600, per_row=12, seed=0):
    """Return counts in which a few features are common and most are rare, and two classes that lean on odd and even."""
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 2
    words = (width ** rng.random((rows, per_row))).astype(int) - 1
    words = np.where(rng.random(words.shape) < 0.3, words - words % 2 + y[:, None], words)
    words[0, 0] = width - 1
    x = csr_array((np.ones(words.size), (np.repeat(np.arange(rows), per_row), words.ravel())), shape=(rows, width))
    return x, y


def spread_out(x, width=WIDE):
    """Return the same rows with their features spread evenly over a far greater width."""
    return in_places(x.toarray(), np.linspace(0, width - 1, x.shape[1]).astype(np.int64), width)


def wide_data(width=WIDE, **details):
    x, y = word_counts(24, 40, 6)
    return Dataset.of(spread_out(x, width), y, **details)


def pairs_of(x, spell):
    """Return the text of each value that is not 0, row by row. `spell` takes its column, from 0, and the value."""
    return [
        [spell(j, value) for j, value in zip(row.indices, row.data, strict=True)]
        for row in (x[[i]] for i in range(x.shape[0]))
    ]


def libsvm_text(x, y):
    rows = pairs_of(x, lambda j, value: f"{j + 1}:{value:g}")
    return "".join(f"{label} {' '.join(pairs)}\n" for label, pairs in zip(y, rows, strict=True))


def arff_text(x, y):
    """Return a sparse ARFF file with its class first, as Weka's word vectors have it."""
    header = "@relation r\n@attribute topic {0,1}\n" + "".join(f"@attribute w{j} numeric\n" for j in range(x.shape[1]))
    rows = pairs_of(x, lambda j, value: f"{j + 1} {value:g}")
    lines = (", ".join(["0 1"] * int(label) + pairs) for label, pairs in zip(y, rows, strict=True))
    return header + "@data\n" + "".join(f"{{{line}}}\n" for line in lines)


def octave_text(x, y):
    entries = x.tocsc().tocoo()
    values = "".join(f"{i + 1} {j + 1} {v:g}\n" for i, j, v in zip(entries.row, entries.col, entries.data, strict=True))
    matrix = (
        f"# name: X\n# type: sparse matrix\n# nnz: {x.nnz}\n# rows: {x.shape[0]}\n# columns: {x.shape[1]}\n{values}"
    )
    return matrix + f"\n# name: y\n# type: matrix\n# rows: {len(y)}\n# columns: 1\n" + "".join(f" {k}\n" for k in y)
