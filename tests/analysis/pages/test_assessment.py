"""The scores of single models: the comparison's rows, and the learning curve."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmstudio.analysis.pages.assessment import assess, assess_guess
from svmstudio.analysis.pages.comparison import compare
from svmstudio.analysis.pages.present_model import present_sentences, score_present
from svmstudio.analysis.pages.tuning import search_table
from svmstudio.analysis.score_wording import guess_on_split
from svmstudio.core.dataset import Dataset
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.settings import Settings
from svmstudio.core.tuning.learning_curve import learning_curve
from svmstudio.core.tuning.recipe import Recipe
from svmstudio.core.tuning.splits import fold_numbers, holding_out
from svmstudio.core.tuning.validation import Validation
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES
from svmstudio.project.searched import with_tuning
from tests.grids import searched
from tests.texts import text_project

SPLIT = holding_out(SAMPLES["imbalanced"].generate(100, 2.5), 0.3, 0)


def assessed(project, recipe):
    *_, found = assess(project, recipe, lambda: False)
    return found


@pytest.mark.parametrize("data", [SPLIT, holding_out(SAMPLES["three_clusters"].generate(90, 4), 0.3, 0)])
@pytest.mark.parametrize(
    ("recipe", "peer"),
    [
        (Recipe("svm", Settings(RBF(0.7)), "standard"), make_pipeline(StandardScaler(), SVC(gamma=0.7, tol=1e-8))),
        (Recipe("lda"), LinearDiscriminantAnalysis(solver="lsqr")),
        (Recipe("logistic"), LogisticRegression(C=1e9, tol=1e-10, max_iter=10_000)),
    ],
)
def test_each_score_agrees_with_scikit_learn(data, recipe, peer):
    found = assessed(Project(data), recipe)
    training = data.training
    test = data.taking(data.test)
    peer.fit(training.x, training.y)
    assert found.parts["training"].value == pytest.approx(peer.score(training.x, training.y))
    assert found.parts["test"].value == pytest.approx(peer.score(test.x, test.y))
    ranking = getattr(peer, "predict_proba", peer.decision_function)(test.x).reshape(len(test), -1)
    assert found.parts["test"].area == pytest.approx(
        roc_auc_score(np.eye(3)[test.y][:, : ranking.shape[1]], ranking)
        if data.is_multiclass
        else roc_auc_score(test.y, ranking[:, -1])
    )
    predicted = cross_val_predict(peer, training.x, training.y, cv=PredefinedSplit(fold_numbers(training, 5, 0)))
    assert found.wrong == tuple(training.ids[predicted != training.y])


def test_the_guess_is_the_commonest_training_class_even_where_the_test_points_differ():
    data = Dataset.of(np.arange(9)[:, None], [0, 0, 0, 1, 1, 1, 1, 1, 0], class_names=("cat", "dog"))
    data = replace(data, test=np.arange(9) >= 5)
    parts = assess_guess(with_tuning(Project(data), method="loo")).parts
    assert {part: score.value for part, score in parts.items()} == {"training": 0.6, "validated": 0.6, "test": 0.25}
    assert guess_on_split(data) == "Always guessing “cat”: training 60.0%, test 25.0%."


def test_a_validation_set_is_not_scored_again_as_test_points():
    assert set(assessed(with_tuning(Project(SPLIT), method="set"), Recipe()).parts) == {"training", "validated"}


def test_a_model_that_does_not_suit_the_data_says_why_and_known_ones_are_not_fitted_again():
    recipes = [Recipe(), Recipe("svm", Settings(formulation=EpsilonSVR()))]
    known = {recipes[0]: assessed(Project(SPLIT), recipes[0])}
    *_, comparison = compare(Project(SPLIT), recipes, known, lambda: False)
    assert comparison.assessments[recipes[0]] is known[recipes[0]]
    assert "another kind of label" in comparison.assessments[recipes[1]].failure


@pytest.mark.parametrize("method", ["logistic", "lda"])
def test_the_rivals_take_texts(method):
    found = assessed(with_tuning(text_project(), folds=2), Recipe(method))
    assert (found.failure, set(found.parts)) == ("", {"training", "validated"})


def test_a_learning_curve_starts_with_each_class_and_ends_at_the_cross_validated_score():
    data = SAMPLES["three_clusters"].generate(45, 2)
    *_, curve = learning_curve(data, Settings(), Validation())
    assert (curve.sizes[0], curve.sizes[-1], np.isnan(curve.validated).any()) == (3, 36, False)
    assert curve.training[0] == pytest.approx(1)
    assert curve.validated[-1] == pytest.approx(searched(data, Settings(), {}).fold_scores)


def test_a_class_name_in_a_failure_is_not_put_in_the_other_notation():
    project = Project(Dataset.of([[0], [1], [2], [5]], [0, 0, 0, 1], class_names=("α", "β")))
    *_, scores = score_present(project, lambda: False)
    assert present_sentences(scores, "data_mining")[0].startswith("Class β has 1 training point")


def test_the_table_of_a_search_that_was_stopped_calls_no_cell_the_best():
    search = searched(SPLIT, Settings(), {"cost": [1]})
    marks = [[row[-1] for row in search_table(replace(search, progress=share)).rows] for share in (0.5, 1)]
    assert marks == [["best so far"], ["best"]]
