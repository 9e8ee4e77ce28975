"""Choosing the rows to draw."""

import numpy as np

from svmstudio.analysis.pages.sampling import some_rows


def test_a_sample_includes_the_wanted_rows_and_is_unchanged_if_it_has_them_already():
    plain = some_rows(1000, 20, np.arange(0))
    assert some_rows(1000, 20, plain[-2:]).tolist() == plain.tolist()
    rows = some_rows(1000, 20, np.array([0, 999]))
    assert len(set(rows.tolist())) == 20
    assert {0, 999} <= set(rows.tolist())
