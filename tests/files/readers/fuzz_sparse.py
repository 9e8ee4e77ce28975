"""Feeds damaged sparse files, and damaged files of names, to their readers.

For a long run: python -m tests.files.readers.fuzz_sparse COUNT [SEED]
"""

import sys
from contextlib import suppress

from scipy.sparse import save_npz

from svmstudio.core.errors import DataError
from svmstudio.files.readers.matching import match_table
from svmstudio.files.readers.names_file import titles_in
from svmstudio.files.readers.reading import read_content
from tests.files.readers import fuzz
from tests.files.readers.samples import LIBSVM, imported, mat, written
from tests.sparse_data import arff_text, libsvm_text, octave_text, spread_out, word_counts

X, Y = word_counts(6, 600, 4)
WIDER = spread_out(X, 20_001)
# Only the rows of this file are damaged, since its header is nearly all of it.
ARFF_HEADER, _, ARFF_ROWS = arff_text(WIDER, Y).encode().partition(b"@data")
SEEDS = [
    *(spell(x, Y).encode() for spell in (libsvm_text, libsvm_text, octave_text) for x in (X, WIDER)),
    *(mat(X=x.tocsc(), y=Y, compressed=x is WIDER) for x in (X, X, WIDER)),
    *(written(lambda stream, kind=kind: save_npz(stream, WIDER.asformat(kind))) for kind in ("csr", "csc", "coo")),
]
NAME_SEEDS = [b"a\nb\n", b"1\ta\n2\tb\n3\tc\n", b",0\n0,a\n1,b\n", b"a,b", b"7: a\n20001: b\n"]
TRAINING = [imported(text).data for text in (LIBSVM, libsvm_text(X, Y), libsvm_text(WIDER, Y))]


def sparse_case(rng, scratch):
    is_arff = rng.random() < 0.02
    content = ARFF_HEADER + b"@data" + fuzz.damaged(ARFF_ROWS, rng) if is_arff else fuzz.damaged(rng.choice(SEEDS), rng)
    with suppress(DataError):
        titles_in(fuzz.damaged(rng.choice(NAME_SEEDS), rng).decode(errors="replace"), rng.choice(TRAINING))
    with suppress(DataError):
        data = rng.choice(TRAINING)
        match_table(read_content(content), data, labelled=rng.random() < 0.5, layout=data.source.layout)
    return fuzz.outcome(content, rng, scratch)


if __name__ == "__main__":
    fuzz.main(*map(int, sys.argv[1:]), case=sparse_case)
