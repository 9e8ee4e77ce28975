"""A script's `features_of`: from rows in the file's own units, categories or words to the features that were fitted."""

import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.encoding import fill_values
from svmstudio.core.feature_names import NumberedNames, numbers_in
from svmstudio.core.features import MOST_DENSE_COLUMNS, is_sparse
from svmstudio.core.text.bag_of_words import BagOfWords
from svmstudio.files.readers.parsing.cells import MISSING, folded
from svmstudio.files.writers.scripts.stored_values import StoredValues, function

_ONE_HOT = '''\
def one_hot(cells, names):
    """Return a 0/1 column for each category, however it is spelled. A missing cell gives NaN."""
    words = [" ".join(unicodedata.normalize("NFKC", str(cell)).split()) for cell in cells]
    keys = np.array([word.casefold().removesuffix(".0").rstrip(".") or word for word in words])
    is_missing = [cell is None or word.lower() in missing for cell, word in zip(cells, words)]
    return np.where(np.array(is_missing)[:, None] & ~np.isin(keys, names)[:, None], np.nan, keys[:, None] == names)'''

_ENCODING = """\
X = np.column_stack([
    one_hot(column, categories[name]) if name in categories else column.astype(float)
    for name, column in zip(columns, cells.T)
])"""


def raw_row_code(data: Dataset, stored: StoredValues) -> tuple[list[str], list[str]]:
    """Return the lines that set the values which `features_of` needs, and the functions."""
    if data.bag:
        return _text_code(data, data.bag, stored)
    names = [] if isinstance(data.shown_names, NumberedNames) else [stored.value("features", list(data.shown_names))]
    if is_sparse(data.x) and not (data.categorical or (data.fills_missing and data.p <= MOST_DENSE_COLUMNS)):
        stored.imports.add("from scipy.sparse import csr_array")
        return names, [_sparse_function(data)]
    return _table_code(data, stored, names)


def _table_code(data: Dataset, stored: StoredValues, values: list[str]) -> tuple[list[str], list[str]]:
    sources = {name: places for name, places in data.source_columns().items() if places}
    columns = "features"
    if list(sources) != list(data.shown_names):
        columns = "columns"
        values.append(stored.value(columns, list(sources)))
    # Where the data had no header, a data frame's names mean something only if they are the same.
    is_numbered = numbers_in(list(sources)).min() >= 0
    has_names = f'set({columns}) <= set(getattr(rows, "columns", ()))' if is_numbered else 'hasattr(rows, "columns")'
    lines = [
        f"rows = rows[{columns}] if {has_names} else rows",
        'rows = rows.toarray() if hasattr(rows, "toarray") else rows' if is_numbered else "",
    ]
    cells = "cells" if data.categorical else "X"
    kind = "object" if data.categorical else "float"
    if len(sources) == 1:
        lines.append(f"{cells} = np.column_stack([np.array(rows, dtype={kind}, ndmin=1)])")
    else:
        lines.append(f"{cells} = np.array(rows, dtype={kind}, ndmin=2)")
    lines.append(f"if {cells}.shape[1] != len({columns}):")
    lines.append(f'    raise ValueError(f"Each row needs a value for each of {{{columns}}}.")')
    helpers = []
    if data.categorical:
        categories = {column.name: list(map(folded, column.feature_of)) for column in data.categorical}
        values.append(stored.value("categories", categories))
        stored.imports.add("import unicodedata")
        helpers.append(_ONE_HOT)
        values.append(f"missing = {sorted(MISSING)!r}")
        lines.append(_ENCODING)
        order = np.argsort(np.concatenate(list(sources.values())))
        if np.any(np.diff(order) < 0):
            values.append(stored.array("order", order))
            lines.append("X = X[:, order]")
    if data.fills_missing:
        values.append(f"# What stands in for a missing value.\n{stored.array('fills', fill_values(data))}")
        lines.append("X = np.where(np.isnan(X), fills, X)")
    lines.append("return csr_array(X)" if is_sparse(data.x) else "return X")
    if is_sparse(data.x):
        stored.imports.add("from scipy.sparse import csr_array")
    summary = f"Return the features of a data frame, or of rows that have their values in the order of `{columns}`."
    return values, [*helpers, function("features_of(rows)", summary, lines)]


def _sparse_function(data: Dataset) -> str:
    lines = [
        "X = csr_array(rows, dtype=float, copy=True)",
        f"if X.shape[1] > {data.p}:",
        f'    raise ValueError("A row can have at most {data.p} features.")',
        f"X.resize((X.shape[0], {data.p}))",
        "X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)",
        "return X",
    ]
    return function("features_of(rows)", "Return the rows as a sparse matrix. Features past their end are 0.", lines)


def _text_code(data: Dataset, bag: BagOfWords, stored: StoredValues) -> tuple[list[str], list[str]]:
    options = bag.options
    stored.imports |= {
        "import unicodedata",
        "from scipy.sparse import csr_array",
        "from sklearn.feature_extraction.text import CountVectorizer",
    }
    arguments = ["vocabulary=words", "dtype=float"]
    arguments += ['stop_words="english"'] * options.drops_stop_words
    arguments += ["ngram_range=(1, 2)"] * options.has_pairs
    arguments += ["binary=True"] * (options.weighting == "presence")
    values = [f"column = {bag.column!r}", stored.value("words", list(data.feature_names))]
    features = "counts"
    if options.weighting == "tfidf":
        stored.imports.add("from sklearn.preprocessing import normalize")
        values.append(stored.array("idf", bag.idf()))
        features = "normalize(counts.multiply(idf))"
    values.append(f"vectoriser = CountVectorizer({', '.join(arguments)})")
    lines = [
        'texts = [rows] if isinstance(rows, str) else rows[column] if hasattr(rows, "columns") else rows',
        'counts = vectoriser.transform(unicodedata.normalize("NFC", text) for text in texts)',
        f"return csr_array({features})",
    ]
    summary = "Return the features of a text, of a list of texts, or of the texts in a data frame's column."
    return values, [function("features_of(rows)", summary, lines)]
