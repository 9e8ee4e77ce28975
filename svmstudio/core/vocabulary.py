"""A dataset of texts: its vocabulary, which is learnt from the training rows alone, and its further texts."""

from dataclasses import replace

from numpy.typing import ArrayLike

from svmstudio.core.arrays import ALL, Rows
from svmstudio.core.dataset import Dataset
from svmstudio.core.features import Features
from svmstudio.core.text.bag_of_words import BagOfWords, WordCounts
from svmstudio.core.text.counting import count_words
from svmstudio.core.text.options import WordOptions


def texts_of(data: Dataset, rows: Rows = ALL) -> list[str]:
    """Return the text of each of these rows."""
    assert data.bag
    return data.source.texts(data.bag.column, data.ids[rows])


def counts_of_texts(data: Dataset, options: WordOptions) -> WordCounts:
    """Return the counts of the data's texts under these options. They are counted again only if they would differ."""
    assert data.bag
    return data.bag.counts if data.bag.options.counts_like(options) else count_words(texts_of(data), options)


def with_words(data: Dataset, column: str, options: WordOptions) -> Dataset:
    """Return the data with the words of this column of its source as its features."""
    counts = count_words(data.source.texts(column, data.ids), options)
    return with_bag(data, BagOfWords.learnt(column, options, counts, ~data.test))


def with_training_vocabulary(data: Dataset) -> Dataset:
    """Return the data with its vocabulary and idf learnt afresh from its training rows, if it is made of texts."""
    if data.bag is None:
        return data
    bag = BagOfWords.learnt(data.bag.column, data.bag.options, data.bag.counts, ~data.test)
    return data if bag.has_learnt_like(data.bag) else with_bag(data, bag)


def features_of_counts(data: Dataset, counts: WordCounts) -> Features:
    """Return the features of further texts. Words that are not in the data's vocabulary are left out."""
    assert data.bag
    return data.bag.weighted(counts.over(data.feature_names))


def adding_texts(data: Dataset, counts: WordCounts, y: ArrayLike, *, test: bool) -> Dataset:
    """Return the data with further rows, which have these counts of words. The vocabulary stays as it is."""
    assert data.bag
    longer = replace(data, bag=None).adding(features_of_counts(data, counts), y, test=test)
    return replace(longer, bag=data.bag.adding(counts))


def with_bag(data: Dataset, bag: BagOfWords) -> Dataset:
    """Return the data with the features that this bag gives its rows."""
    return replace(data, x=bag.own_features(), feature_names=bag.vocabulary(), bag=bag)
