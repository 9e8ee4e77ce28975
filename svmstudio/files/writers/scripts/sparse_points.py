"""The parts of a script that differ where its points are sparse."""

from dataclasses import replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Matrix
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.expression.nodes import DOT, MANHATTAN_DISTANCE, SQUARED_DISTANCE
from svmstudio.core.expression.printing import numpy_style
from svmstudio.core.numbers import number_text
from svmstudio.core.settings import Settings

_PRODUCTS = "(Z @ Z[train].T).toarray()"
SPARSE_STYLE = replace(
    numpy_style("Z", "Z[train]"),
    measures={
        DOT: _PRODUCTS,
        SQUARED_DISTANCE: f"((Z * Z).sum(axis=1)[:, None] + (Z * Z).sum(axis=1)[train] - 2 * {_PRODUCTS})",
        MANHATTAN_DISTANCE: "np.array([abs(Z[train] - Z[np.full(train.sum(), i)]).sum(axis=1) for i in range(len(y))])",
    },
)
_MATRIX = """\
columns = np.concatenate([row[3::2] for row in rows]).astype(np.int32) - 1
starts = np.cumsum([0, *(len(row[3::2]) for row in rows)], dtype=np.int32)
X = csr_array((np.concatenate([row[4::2] for row in rows]), columns, starts), shape=(len(rows), {width}))"""


def stays_sparse(data: Dataset, settings: Settings) -> bool:
    """Return whether the script's `Z` is a sparse matrix. Centring and feature maps need a dense one."""
    return features.is_sparse(data.x) and not settings.scaling.is_centred and settings.feature_map == "none"


def sparse_points(data: Dataset, settings: Settings, details: Matrix, outcome: str, variable: str) -> list[str]:
    """Return the lines that make `X`, `y`, `train` and the variable of SVM Studio's outcome, from the `details`."""
    is_made_dense = not stays_sparse(data, settings)
    if is_made_dense and not features.fits_dense(len(data), data.p):
        raise SettingError(
            "A script of this model needs the points as a dense matrix, and they are too many. "
            "Choose a built-in kernel and no feature map, or save the points as LIBSVM data."
        )
    lines = []
    for first, (columns, values) in zip(details.tolist(), features.non_zeros_by_row(data.x), strict=True):
        pairs = np.column_stack([columns + 1, values]).ravel().tolist()
        lines.append(" ".join(map(number_text, [*first, *pairs])))
    return [
        f"# One point a line: y, 1 if it is fitted or 0 if it is held out, and SVM Studio's {outcome}.",
        "# Then come the number and the value of each feature that is not 0.",
        'rows = [np.array(line.split(), float) for line in """',
        *lines,
        '""".strip().splitlines()]',
        f"y, train, {variable} = np.array([row[:3] for row in rows]).T",
        "train = train == 1",
        _MATRIX.format(width=data.p) + (".toarray()" if is_made_dense else ""),
    ]
