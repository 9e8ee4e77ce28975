"""Words and their weights, held to scikit-learn's vectorisers."""

import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from svmstudio.core.calibrating import calibrated
from svmstudio.core.errors import DataError
from svmstudio.core.fitting import fit
from svmstudio.core.text import counting
from svmstudio.core.text.counting import count_words, word_places
from svmstudio.core.text.options import USUAL_WORDS, WordOptions
from svmstudio.core.tuning.splits import holding_out, stratified_folds
from svmstudio.core.vocabulary import adding_texts, counts_of_texts, texts_of
from svmstudio.files.project.project_file import decode_project, encode_project, write_project
from svmstudio.project import editing
from svmstudio.project.words import choose_words
from tests.texts import REVIEWS, text_data, text_project

TEXTS = [text for _, text in REVIEWS]
EVERY_CHOICE = [WordOptions(*each) for each in product(("tfidf", "counts", "presence"), (False, True), (False, True))]


def vectoriser(options):
    words = {"stop_words": "english" if options.drops_stop_words else None, "ngram_range": (1, 1 + options.has_pairs)}
    if options.weighting == "tfidf":
        return TfidfVectorizer(**words)
    return CountVectorizer(binary=options.weighting == "presence", **words)


def held_out(project, seed=0):
    return project.with_new_split(holding_out(project.data, 0.25, seed))


@pytest.mark.parametrize("options", EVERY_CHOICE, ids=str)
def test_each_split_has_the_features_that_scikit_learn_learns_from_its_training_texts(options):
    project = text_project()
    project = choose_words(project, options, counts_of_texts(project.data, options))
    for seed in range(3):
        project = held_out(project, seed)
        peer = vectoriser(options).fit(texts_of(project.data.training))
        assert list(project.data.feature_names) == list(peer.get_feature_names_out())
        np.testing.assert_allclose(project.data.points(), peer.transform(TEXTS).toarray(), rtol=1e-14)


def test_each_fold_learns_its_own_vocabulary():
    project = text_project()
    data = project.data
    calibration = calibrated(fit(data, project.settings), data, project.settings).calibration
    folds = PredefinedSplit(stratified_folds(data, calibration.folds, 0))
    peer = make_pipeline(TfidfVectorizer(), SVC(kernel="linear", tol=1e-10))
    expected = cross_val_predict(peer, TEXTS, data.y, cv=folds, method="decision_function")
    np.testing.assert_allclose(calibration.validation_f.ravel(), expected, atol=1e-5)


def test_further_texts_add_words_only_once_they_are_trained_on():
    project = text_project()
    data = adding_texts(project.data, count_words(["Zebra soup", "aardvark"], USUAL_WORDS), [0, 1], test=True)
    assert data.feature_names == project.data.feature_names
    assert data.point(-2)[data.feature_names.index("soup")] == 1
    assert not data.point(-1).any()
    trained = project.with_new_split(replace(data, test=np.zeros(len(data), bool))).data
    peer = TfidfVectorizer().fit_transform([*TEXTS, "Zebra soup", "aardvark"])
    np.testing.assert_allclose(trained.points(), peer.toarray(), rtol=1e-14)


@pytest.mark.parametrize("options", EVERY_CHOICE[:4], ids=str)
def test_the_places_of_words_are_those_of_the_words_that_are_counted(options):
    text = "İzmir's 2 CAFÉS, 🙂 are not_bad; the cafés are good"
    places = word_places(text, options)
    assert sorted(place.word for place in places) == sorted(vectoriser(options).build_analyzer()(text))
    for word, spans in places:
        assert " ".join(text[start:end].lower() for start, end in spans) == word


def test_counting_in_batches_changes_nothing(monkeypatch):
    whole = count_words([*TEXTS, "!"], USUAL_WORDS)
    monkeypatch.setattr(counting, "_BATCH_CHARACTERS", 1)
    assert count_words([*TEXTS, "!"], USUAL_WORDS) == whole


@pytest.mark.parametrize("limit", ["MOST_WORDS", "MOST_NON_ZEROS"])
def test_too_many_words_are_refused(monkeypatch, limit):
    monkeypatch.setattr(counting, limit, 10)
    with pytest.raises(DataError, match=r"over 10 .* no word pairs"):
        count_words(TEXTS, WordOptions(has_pairs=True))


def test_texts_with_no_words_are_refused():
    project = text_project([("a", "it is not so"), ("b", "so it is then")])
    options = WordOptions(drops_stop_words=True)
    with pytest.raises(DataError, match="no words, besides stop words"):
        choose_words(project, options, counts_of_texts(project.data, options))


def test_the_features_of_a_text_cannot_be_edited_apart_from_it():
    data = text_data()
    for edit in (
        lambda: data.adding(data.points(), data.y),
        lambda: data.moving(np.array([0]), data.points()[:1]),
        lambda: data.with_features((0, 1)),
    ):
        with pytest.raises(DataError, match="texts"):
            edit()


def test_a_saved_project_keeps_its_texts_and_the_vocabulary_from_before_a_deletion():
    project = editing.deleted(held_out(text_project(has_pairs=True)), np.array([0, 3])).with_view(message="é🙂")
    opened = decode_project(encode_project(project))
    assert opened == project
    assert texts_of(opened.data) == [TEXTS[row] for row in (1, 2, 4, 5, 6, 7)]


def test_opening_a_project_and_splitting_it_do_not_import_scikit_learn(tmp_path):
    write_project(tmp_path / "texts.svmproj", text_project())
    code = (
        "import sys, pathlib\n"
        "from svmstudio.core.tuning.splits import holding_out\n"
        "from svmstudio.files.project.project_file import read_project\n"
        "project = read_project(pathlib.Path(sys.argv[1]))\n"
        "project.with_new_split(holding_out(project.data, 0.25, 0))\n"
        "sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "texts.svmproj"], check=True)
