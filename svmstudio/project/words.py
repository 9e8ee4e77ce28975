"""The edit that changes how the words of texts become features."""

from dataclasses import replace

from svmstudio.core.defaults import for_other_features
from svmstudio.core.text.bag_of_words import BagOfWords, WordCounts
from svmstudio.core.text.options import WordOptions
from svmstudio.core.vocabulary import with_bag
from svmstudio.project.project import Project


def choose_words(project: Project, options: WordOptions, counts: WordCounts) -> Project:
    """Return the project with the features that these options give. `counts` are its texts' words under them."""
    data = project.data
    assert data.bag
    data = with_bag(data, BagOfWords.learnt(data.bag.column, options, counts, ~data.test))
    view = replace(project.view.with_kept_renumbered(project.data, data).for_other_features(), projection="margin")
    return replace(project, data=data, settings=for_other_features(project.settings, project.data, data), view=view)
