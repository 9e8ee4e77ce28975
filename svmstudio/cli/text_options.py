"""The options for texts: which column holds them, and how their words become features."""

import argparse
from dataclasses import replace

from svmstudio.core.errors import SettingError
from svmstudio.core.text.options import USUAL_WORDS, WEIGHTING_TITLES, WordOptions
from svmstudio.core.vocabulary import counts_of_texts
from svmstudio.project.project import Project
from svmstudio.project.words import choose_words

_FIELDS = {"weighting": "weighting", "stop_words": "drops_stop_words", "word_pairs": "has_pairs"}


def add_text_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("text").add_argument
    either = argparse.BooleanOptionalAction
    add("--text", metavar="COLUMN", help="the column of prose, whose words are the features; found if it is alone")
    add("--weighting", choices=WEIGHTING_TITLES, help="a word's value in a text; default: tfidf")
    add("--stop-words", action=either, help="leave out common English words, such as “the”")
    add("--word-pairs", action=either, help="also use each pair of neighbouring words")


def word_options(args: argparse.Namespace, present: WordOptions = USUAL_WORDS) -> WordOptions:
    """Return the present options, with those that were given in their place."""
    return replace(present, **{field: getattr(args, name) for name, field in _FIELDS.items() if _is_given(args, name)})


def with_word_options(project: Project, args: argparse.Namespace) -> Project:
    """Return a project of texts with the words that the options ask for. Other data refuses those options."""
    bag = project.data.bag
    if bag is None and any(_is_given(args, name) for name in _FIELDS):
        raise SettingError(
            "--weighting, --stop-words and --word-pairs are for text, and these features are not words. "
            "Leave them out, or name the column of prose (--text)."
        )
    if bag is None or (options := word_options(args, bag.options)) == bag.options:
        return project
    return choose_words(project, options, counts_of_texts(project.data, options))


def _is_given(args: argparse.Namespace, name: str) -> bool:
    return getattr(args, name) is not None
