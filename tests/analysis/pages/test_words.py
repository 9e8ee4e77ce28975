"""The strongest words, the groups of texts, and each word's share of f."""

import numpy as np
import pytest

from svmstudio.analysis.pages.word_shares import explain_text
from svmstudio.analysis.pages.word_wording import sum_text
from svmstudio.analysis.pages.words import FittedTexts
from svmstudio.analysis.tally import tally_of
from svmstudio.core.fitting import fit
from svmstudio.core.kernels.rbf import RBF
from svmstudio.core.tuning.splits import holding_out
from svmstudio.core.vocabulary import texts_of
from svmstudio.files.examples import real_example
from svmstudio.project import editing
from tests.texts import REVIEWS, TOPICS, text_project

RATED = [(f"{1.5 + 3 * (label == 'good') + k / 10}", text) for k, (label, text) in enumerate(REVIEWS)]


def fitted_texts(project):
    data = project.data
    model = fit(data, project.settings)
    if data.is_multiclass:
        return FittedTexts(data, None, model, tally_of(model, data, lambda: False))
    return FittedTexts(data, model.worst.solution)


@pytest.mark.parametrize(
    "project",
    [
        text_project(),
        text_project(weighting="presence", drops_stop_words=True, has_pairs=True),
        editing.choose_scaling(text_project(weighting="counts", has_pairs=True), "standard"),
        text_project(RATED, "regress"),
        text_project(task="novelty"),
    ],
)
def test_the_shares_and_the_intercept_add_up_to_each_texts_f(project):
    fitted = fitted_texts(project)
    for text, f in zip(texts_of(project.data), fitted.solution.f, strict=True):
        explained = explain_text(fitted, text)
        assert explained.f == pytest.approx(f, abs=1e-9)
        assert explained.intercept + sum(explained.shares.values()) == pytest.approx(f, abs=1e-9)
        assert explained.intercept + sum(mark.share for mark in explained.marks) == pytest.approx(f, abs=1e-9)


def test_a_word_that_no_training_text_has_has_no_share():
    explained = explain_text(fitted_texts(text_project()), "Cold zebra, warm")
    cold, zebra, warm = explained.marks
    assert cold.share < 0 < warm.share
    assert zebra == (5, 10, None)


def test_with_a_kernel_a_share_is_what_f_loses_without_the_word():
    fitted = fitted_texts(editing.choose_kernel(text_project(), RBF))
    explained = explain_text(fitted, "cold cold bread and fish")
    assert explained.shares["cold"] == pytest.approx(explained.f - explain_text(fitted, "bread and fish").f)
    assert fitted.strongest_words(5) == []


@pytest.mark.parametrize("rule", ["ovo", "ovr"])
def test_several_classes_have_their_own_words_and_vote_on_a_message(rule):
    fitted = fitted_texts(text_project(TOPICS).with_settings(multiclass=rule))
    assert [each.words for each in fitted.strongest_words(1)] == [["sea"], ["sky"], ["wood"]]
    explained = explain_text(fitted, "clouds over the sky, and waves")
    assert (explained.winner, explained.sides) == (1, (0, 1) if rule == "ovo" else (None, 1))


def test_a_mistake_is_explained_by_the_machine_of_its_own_class():
    assert explain_text(fitted_texts(text_project(TOPICS)), "clouds over the sky, and waves", 2).sides == (1, 2)


def test_the_notation_leaves_the_words_alone():
    fitted = fitted_texts(text_project([("a", "μβ is here now"), ("b", "and not there at all")]))
    text = sum_text(explain_text(fitted, "μβ"), "data_mining")
    assert "μβ" in text
    assert "β₀" not in text


def test_the_example_scores_well_and_lists_its_worst_mistake_first():
    project = real_example("wordnet")
    fitted = fitted_texts(project.with_new_split(holding_out(project.data, 0.25, 0)))
    margins = fitted.data.targets * fitted.solution.f
    mistakes = fitted.rows_of("mistakes")
    assert 0 < np.count_nonzero(fitted.data.test[mistakes]) < 0.15 * 150
    assert margins[mistakes].tolist() == sorted(margins[margins < 0])
    assert fitted.solution.mu[fitted.rows_of("support")].tolist() == sorted(filter(None, fitted.solution.mu))[::-1]
    animal, plant = fitted.strongest_words(5)
    assert ("birds" in animal.words, "plant" in plant.words) == (True, True)
