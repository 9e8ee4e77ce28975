"""The job that reads the names of features."""

from pathlib import Path

from svmstudio.core.dataset import Dataset
from svmstudio.core.feature_titles import FeatureTitles
from svmstudio.worker.process import JobContext


def read_titles(context: JobContext, path: Path, data: Dataset) -> FeatureTitles:
    from svmstudio.files.readers.names_file import named_from_file

    return named_from_file(data, path).titles
