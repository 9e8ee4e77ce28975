"""`svmstudio render`: the canvas's picture as a file, with no window and no display."""

import argparse
import re
from pathlib import Path
from typing import get_args

from svmstudio.analysis.frame import Frame
from svmstudio.analysis.wording import model_summary
from svmstudio.cli import argument_types
from svmstudio.cli.fit_report import verdict_line
from svmstudio.cli.options import add_shared_arguments, opened_from
from svmstudio.cli.probabilities import add_probabilities_option, with_probabilities_option
from svmstudio.core.arithmetic import parse_whole
from svmstudio.core.errors import SettingError
from svmstudio.files.atomic import write_atomically
from svmstudio.project.view import Layer
from svmstudio.ui.exporting.headless import start_qt
from svmstudio.ui.exporting.size import FigureSize, figure_kind

LAYERS: tuple[Layer, ...] = get_args(Layer)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    figure = parser.add_argument_group("the figure")
    figure.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="a .png, .svg or .pdf file")
    figure.add_argument("--size", default="1600x1000", metavar="WxH", help="in pixels (default: %(default)s)")
    figure.add_argument(
        "--zoom",
        type=argument_types.number,
        metavar="PERCENT",
        help="the size of text, lines and markers (default: to suit --size)",
    )
    add_probabilities_option(figure, "shade by probability")
    figure.add_argument("--dark", action="store_true", help="light lines on a dark ground")
    figure.add_argument("--show", default="", metavar="LAYERS", help=f"layers to add, from: {', '.join(LAYERS)}")
    figure.add_argument("--hide", default="", metavar="LAYERS", help="layers to leave out, separated by commas")


def run(args: argparse.Namespace) -> int:
    size = _size(args.size, args.zoom)
    size.layout()  # Refuses a size that cannot be drawn, before Qt is started.
    start_qt()
    # Imported after `start_qt`, which explains a missing system library where these imports would only fail.
    from svmstudio.ui.exporting.figure import solved_figure
    from svmstudio.ui.theme import DARK, LIGHT

    kind = figure_kind(args.output)
    opened = opened_from(args)
    project = with_probabilities_option(opened.project, args).with_layers_named(args.show, args.hide)
    with solved_figure(project, size, DARK if args.dark else LIGHT) as (figure, analysis):
        write_atomically(args.output, figure.drawn_as(kind))
    is_hidden = Frame.of(project, analysis).is_hidden
    verdict = "The project hides its answer." if is_hidden else verdict_line(analysis.model, project.data)
    if analysis.probabilities and analysis.probabilities.failure:
        verdict += f" {analysis.probabilities.failure}"
    saved = f"Saved {args.output}, {size.width} × {size.height} pixels."
    print(*opened.choices, f"{model_summary(project.settings)}.", verdict, saved, sep="\n")
    return 0


def _size(text: str, percent: float | None) -> FigureSize:
    try:
        width, height = map(parse_whole, re.split("[xX×,]", text))
    except (SettingError, ValueError):
        advice = "Give a width and a height in pixels, as in --size 1600x1000."
        raise SettingError(f"“{text}” is not a size. {advice}") from None
    return FigureSize.fitted(width, height) if percent is None else FigureSize(width, height, percent / 100)
