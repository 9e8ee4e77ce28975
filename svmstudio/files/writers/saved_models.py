"""The forms in which a fitted model leaves SVM Studio, each known by the ending of its file."""

from collections.abc import Callable
from pathlib import Path

from svmstudio.analysis.class_wording import model_sentence
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.core.model import Model
from svmstudio.files.writers import libsvm_model
from svmstudio.files.writers.model_files import ModelFiles
from svmstudio.files.writers.scripts.with_numpy import numpy_script

ModelWriter = Callable[[Dataset, Model, float | None], ModelFiles]
"""From the data, its solved model, and any threshold on the probability of +1."""

MODEL_WRITERS: dict[str, ModelWriter] = {libsvm_model.SUFFIX: libsvm_model.libsvm_model, ".py": numpy_script}


def save_model(path: Path, data: Dataset, model: Model, level: float | None = None) -> list[str]:
    """Save the model in the form that the path's ending names. Return what the user needs to know of it."""
    if not model.solved:
        raise SettingError(f"There is no solution to save as {path.name}. {model_sentence(model, data)}")
    files = MODEL_WRITERS[path.suffix.lower()](data, model, level)
    files.save(path)
    return files.sentences(path)
