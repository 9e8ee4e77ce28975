"""What stands in for missing values, and which categories have a feature. Both come from the training rows alone."""

from dataclasses import replace

import numpy as np

from svmstudio.core import features
from svmstudio.core.arrays import Indices, Mask, Matrix, Vector
from svmstudio.core.dataset import CategoricalColumn, Dataset
from svmstudio.core.feature_names import ONE_HOT
from svmstudio.core.point_tags import PointTags
from svmstudio.core.vocabulary import with_training_vocabulary


def encoded(data: Dataset) -> Dataset:
    """Return the data with its vocabulary, categories and missing values worked out afresh from its training rows."""
    return filled(_with_training_categories(with_training_vocabulary(data)))


def filled(data: Dataset, ids: Indices | None = None) -> Dataset:
    """Return the data with its `fill_values` in the missing cells of these points, or of all."""
    if not (data.missing if ids is None else data.missing.among(ids)):
        return data
    is_filled = _missing_cells(data)
    if ids is not None:
        is_filled[~np.isin(data.ids, ids)] = False
    x = np.where(is_filled, fill_values(data), data.points())
    return replace(data, x=features.stored_like(x, data.x))


def fill_values(data: Dataset) -> Vector:
    """Return each feature's median over the training rows that have a value, or 0 if none has.

    A categorical column gets its commonest category, and the first of those that tie.
    """
    x = data.points(~data.test)
    is_known = ~_missing_cells(data)[~data.test]
    fills = np.zeros(data.p)
    for name, columns in data.source_columns().items():
        known = x[:, columns][is_known[:, columns].all(axis=1)]
        if not known.size:
            continue
        if data.categorical_named(name):
            fills[columns[known.sum(axis=0).argmax()]] = 1
        else:
            fills[columns[0]] = np.median(known)
    return fills


def _missing_cells(data: Dataset) -> Mask:
    is_missing = np.zeros((len(data), data.p), bool)
    sources = data.source_columns()
    for name, ids in data.missing.items():
        is_missing[np.ix_(data.rows_of(ids), np.array(sources[name], np.int64))] = True
    return is_missing


def _with_training_categories(data: Dataset) -> Dataset:
    """Return the data with a feature for just those categories that a training row has."""
    if not data.categorical:
        return data
    x = np.where(_missing_cells(data), 0.0, data.points())
    learnt = {column.name: _training_categories(column, data, x) for column in data.categorical}
    if all(list(learnt[column.name][0]) == list(column.feature_of) for column in data.categorical):
        return data
    values: dict[str, Vector] = {}
    names: list[str] = []
    categorical = []
    for name, columns in data.source_columns().items():
        column = data.categorical_named(name)
        if column is None:
            names.append(name)
            values[name] = x[:, columns[0]]
            continue
        indicators, unseen = learnt[name]
        feature_of = {}
        for category, indicator in indicators.items():
            feature_of[category] = len(names)
            names.append(_feature_name(column, category, data))
            values[names[-1]] = indicator
        categories = tuple(dict.fromkeys((*column.categories, *indicators)))
        categorical.append(CategoricalColumn(name, categories, tuple(map(feature_of.get, categories)), unseen))
    points = np.array([values[name] for name in names]).reshape(len(names), len(data)).T
    return replace(
        data,
        x=features.stored_like(features.as_features(points), data.x),
        feature_names=tuple(names),
        categorical=tuple(categorical),
        image_shape=None,
    )


def _training_categories(column: CategoricalColumn, data: Dataset, x: Matrix) -> tuple[dict[str, Vector], PointTags]:
    """Return the 0/1 feature of each category that a training row has, and the points that have any other."""
    feature_of = column.feature_of
    unseen = dict(column.unseen.items())
    is_training = ~data.test
    indicators = {}
    for category in dict.fromkeys((*column.categories, *unseen)):
        if category in feature_of:
            indicator = x[:, feature_of[category]]
            if indicator[is_training].any():
                indicators[category] = indicator
            else:
                unseen[category] = data.ids[indicator != 0]
        elif category in unseen and is_training[data.rows_of(unseen[category])].any():
            indicators[category] = np.isin(data.ids, unseen.pop(category)).astype(np.float64)
    return indicators, PointTags.of(unseen)


def _feature_name(column: CategoricalColumn, category: str, data: Dataset) -> str:
    """Return the name that the category's feature has, or a new one that no other feature has."""
    feature = column.features[column.categories.index(category)] if category in column.categories else None
    if feature is not None:
        return data.feature_names[feature]
    name = f"{column.name}{ONE_HOT}{category}"
    while name in data.feature_names:
        name += "′"
    return name
