"""FILE and the options that every command shares, and the project that they describe."""

import argparse
from dataclasses import replace
from pathlib import Path

from svmstudio.cli.data_options import OpenedFile, add_data_arguments, is_saved_project, open_file
from svmstudio.cli.model_options import add_model_arguments, derived_choices, with_model_options


def add_shared_arguments(parser: argparse.ArgumentParser, *, needs_file: bool = True) -> None:
    parser.add_argument(
        "file",
        nargs=None if needs_file else "?",
        type=Path,
        metavar="FILE",
        help="a data file, a folder of texts, or a project whose settings these override",
    )
    add_model_arguments(parser)
    add_data_arguments(parser)


def opened_from(args: argparse.Namespace) -> OpenedFile:
    """Return the project that FILE and the options describe, and what was chosen on the way."""
    opened = open_file(args)
    settings = with_model_options(opened.project.settings, opened.project.data, args)
    model_choices = [] if is_saved_project(args) else derived_choices(settings, opened.project.data, args)
    project = replace(opened.project, settings=settings)
    return replace(opened, project=project, choices=(*opened.choices, *model_choices))
