import pickle
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy.sparse import coo_matrix, csr_array, random_array

from svmstudio.core import features
from svmstudio.core.dataset import Dataset
from svmstudio.core.defaults import suited_to
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import fit, fit_machine
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.core.scaling import Scaling
from svmstudio.core.settings import Settings

X = np.array([[0.0, 2, 0], [1, 0, 0], [0, -4, 0], [1, 0, 0]])


def test_classes_are_indices_and_targets_are_their_signs():
    data = Dataset.of(X, [0, 1, 1, 0])
    assert (data.y.dtype, data.targets.tolist()) == (np.int64, [-1, 1, 1, -1])
    assert data == Dataset.of_targets(X, [-1, 1, 1, -1]) == pickle.loads(pickle.dumps(data))


@pytest.mark.parametrize("label", [-1, 2, 0.5, np.nan])
def test_a_label_that_is_no_class_index_is_refused(label):
    data = Dataset.of(X, [0, 1, 1, 0])
    for edit in (lambda: data.adding(X[0], label), lambda: data.labelling(np.array([0]), label)):
        with pytest.raises(DataError, match="from 0 to 1"):
            edit()


def test_three_classes_can_be_held_but_not_fitted_by_one_machine():
    data = Dataset.of(X, [0, 1, 2, 0], class_names=("a", "b", "c"))
    with pytest.raises(DataError, match="two classes"):
        fit_machine(data, Settings())


def test_sparse_data_stays_sparse_and_right_through_every_edit():
    def edited(data):
        data = data.adding([[5, 0, 0]], 1).moving(np.array([0, 2]), [[0, 0, 7], [1, 1, 0]])
        return data.without(np.array([1])).with_features((2, 0))

    dense, sparse = (edited(Dataset.of(x, [0, 1, 1, 0])) for x in (X, coo_matrix(X)))
    assert features.is_sparse(sparse.x)
    assert sparse.points().tolist() == dense.x.tolist() == [[7, 0], [0, 1], [0, 1], [0, 5]]
    assert (sparse.point(-1).tolist(), sparse.columns((1,)).ravel().tolist()) == ([0, 5], [0, 1, 1, 5])
    assert sparse == replace(dense, x=csr_array(dense.x)) != sparse.moving(np.array([0]), [1, 1])


@pytest.mark.parametrize(
    "summary",
    [features.column_ranges, features.column_moments, features.variance, features.squared_norms],
)
def test_summaries_of_sparse_rows_count_the_zeros(summary):
    assert np.array(summary(csr_array(X))) == approx(np.array(summary(X)))


def test_equal_rows_are_grouped():
    for x in (X, csr_array(X)):
        groups = features.duplicate_groups(x)
        assert (groups[1] == groups[3], len(set(groups))) == (True, 3)
        assert features.duplicate_groups(x[:3]) is None


def test_close_sparse_points_far_from_the_origin_keep_their_distance():
    x = csr_array(np.array([[1e8, 0], [1e8 + 0.5, 0]]))
    assert features.squared_distances(x, x).tolist() == [[0, 0.25], [0.25, 0]]


@pytest.mark.parametrize("kind", ["standard", "range"])
def test_sparse_data_is_scaled_like_dense_data_but_not_centred(kind):
    scaled = Scaling.derived(kind, csr_array(X)).apply(csr_array(X))
    assert scaled.nnz == 4
    assert np.ptp(scaled.toarray(), axis=0) == approx(np.ptp(Scaling.derived(kind, X).apply(X), axis=0))


@pytest.mark.parametrize("kernel", KERNELS.values(), ids=list(KERNELS))
def test_a_million_sparse_columns_are_fitted(kernel):
    x = random_array((150, 10**6), density=2e-5, format="csr", rng=np.random.default_rng(0))
    data = Dataset.of(x, np.arange(150) % 2, feature_names=("",) * 10**6)
    model = fit(data, suited_to(data, kernel, "none").with_cost(100))
    assert model.solved
    assert model.decision_function(x) == approx(model.machines[0].solution.f, abs=1e-8)
