"""Converts the vocabulary of a dataset of texts to the schema of the newest format, and back."""

from dataclasses import replace
from itertools import pairwise

import msgspec
import numpy as np

from svmstudio.core.dataset import Dataset
from svmstudio.core.text.bag_of_words import BagOfWords, WordCounts
from svmstudio.core.text.options import WordOptions
from svmstudio.core.vocabulary import with_bag
from svmstudio.files.project import v2_data
from svmstudio.files.project.packed_arrays import pack, unpack


def as_counts(data: Dataset) -> Dataset:
    """Return the data as it is stored. The features of texts follow from the counts of their words, so those are."""
    return replace(data, x=data.bag.counts.matrix, feature_names=data.bag.counts.words) if data.bag else data


def store_bag(bag: BagOfWords) -> v2_data.BagOfWordsV2:
    options = bag.options
    text_counts = pack(bag.text_counts, np.int64)
    return v2_data.BagOfWordsV2(
        bag.column, text_counts, bag.training_count, options.weighting, options.drops_stop_words, options.has_pairs
    )


def with_stored_bag(counted: Dataset, stored: v2_data.BagOfWordsV2) -> Dataset:
    """Return data that was stored `as_counts` with its features."""
    counts = WordCounts.of(counted.feature_names, counted.x)
    text_counts = unpack(stored.text_counts, np.int64)
    is_valid = (
        text_counts.shape == (counted.p,)
        and 0 <= text_counts.min() <= text_counts.max() <= stored.training_count
        and np.all(counts.matrix.data >= 1)
        and all(first < second for first, second in pairwise(counts.words))
        and not (counted.missing or counted.categorical or counted.extra_features)
    )
    if not is_valid:
        raise msgspec.ValidationError("The vocabulary does not fit the counts of the words")
    options = WordOptions(stored.weighting, stored.drops_stop_words, stored.has_pairs)
    return with_bag(counted, BagOfWords(stored.column, options, counts, text_counts, stored.training_count))
