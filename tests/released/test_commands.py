"""Each command in commands.txt must print and write what version 1.0.0 did, but for changes.toml."""

import json
import math
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from svmstudio.cli.main import main
from svmstudio.ui.canvas import styles
from svmstudio.ui.charts.header import LegendKey
from tests.released.recording import COMMANDS, RECORDINGS, copy_inputs, describe

RECORDED = json.loads(RECORDINGS.read_text("utf-8"))
RELATIVE_TOLERANCE = 1e-6
# Residuals, such as the KKT violation, are below this, and differ from one machine to the next.
ABSOLUTE_TOLERANCE = 1e-7
# In levels out of 255. Fonts differ between machines.
THUMBNAIL_TOLERANCE = 12
CHANGES = tomllib.loads(Path(__file__).with_name("changes.toml").read_text("utf-8"))

PADDED_NUMBER = re.compile(r" +([-−]?\d+(?:\.\d+)?(?:e[-−+]?\d+)?)")


def _without_residuals(line):
    """Return the line with each residual, and the padding in front of it, replaced by a zero."""

    def replacement(match):
        is_residual = abs(float(match[1].replace("−", "-"))) < ABSOLUTE_TOLERANCE
        return " 0" if is_residual else match[0]

    return PADDED_NUMBER.sub(replacement, line)


def differences(recorded, actual, place=""):
    """Yield a line for each way in which a run differs from its recording. Objects may have gained keys."""
    if isinstance(recorded, dict) and isinstance(actual, dict):
        for key, value in recorded.items():
            yield from differences(value, actual.get(key, "<missing>"), f"{place}/{key}")
    elif isinstance(recorded, list) and isinstance(actual, list) and len(recorded) == len(actual):
        for index, pair in enumerate(zip(recorded, actual, strict=True)):
            yield from differences(*pair, f"{place}/{index}")
    elif not _values_agree(recorded, actual, place):
        yield f"{place}: recorded {recorded!r}, but got {actual!r}"


def _values_agree(recorded, actual, place):
    if type(recorded) is not type(actual):
        return False
    if place.endswith("/thumbnail"):
        levels = zip(bytes.fromhex(recorded), bytes.fromhex(actual), strict=True)
        return all(abs(old - new) <= THUMBNAIL_TOLERANCE for old, new in levels)
    if isinstance(recorded, float):
        return math.isclose(recorded, actual, rel_tol=RELATIVE_TOLERANCE, abs_tol=ABSOLUTE_TOLERANCE)
    if isinstance(recorded, str):
        return _without_residuals(recorded) == _without_residuals(actual)
    return recorded == actual


def in_released_words(command, text):
    for change in CHANGES["wording"]:
        if command in change.get("commands", [command]):
            text = re.sub(change["now"], change["was"], text)
    return text


def released_legend_key(words, *rest, **options):
    """Return a key of the legend with its released words, so that the rest of a figure is laid out as it was."""
    return LegendKey(next((each["was"] for each in CHANGES["legend"] if each["now"] == words), words), *rest, **options)


def with_old_behaviour(command):
    """Return the command with the options that CHANGELOG.md gives for its released result."""
    options = [change["add"] for change in CHANGES.get("result", ()) if command in change["commands"]]
    return " ".join([command, *options])


def without_rewritten_text(command, run):
    """Return the run with each text file cut off where a `rewritten` part starts."""
    files = dict(run["files"])
    for change in CHANGES["rewritten"]:
        for name, file in files.items() if command in change["commands"] else ():
            if "lines" in file:
                files[name] = {"lines": re.split(change["from"], "\n".join(file["lines"]))[0].splitlines()}
    return run | {"files": files}


@pytest.mark.parametrize("command", COMMANDS)
def test_the_command_does_what_was_recorded(command, tmp_path, monkeypatch, capsys, qapp):
    inputs = copy_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(styles, "LegendKey", released_legend_key)
    try:
        status = main(shlex.split(with_old_behaviour(command)))
    except SystemExit as exit_request:
        status = exit_request.code
    stdout, stderr = (in_released_words(command, text) for text in capsys.readouterr())
    actual = describe(command, status, stdout, stderr, set(tmp_path.iterdir()) - inputs)
    for file in actual["files"].values():
        if "lines" in file:
            file["lines"] = [in_released_words(command, line) for line in file["lines"]]
    recorded = RECORDED[command]
    if any(command in change["commands"] for change in CHANGES["accepted"]):
        assert (recorded["status"], status) == (2, 0)
        return
    recorded, actual = (without_rewritten_text(command, run) for run in (recorded, actual))
    found = list(differences(recorded, actual))
    assert not found, "\n".join(found)
    assert actual["files"].keys() == recorded["files"].keys()


def test_every_released_option_is_used_by_a_command():
    for name in ("fit", "tune", "render", "worksheet"):
        offered = set(RECORDED[f"{name} --help"]["options"]) - {"-h", "--output"}
        # The options that describe the data and the model are shared, and `fit` exercises them.
        used = {word for command in COMMANDS if command.startswith((name, "fit")) for word in command.split()}
        assert offered <= used


@pytest.mark.parametrize(
    ("recorded", "actual", "agree"),
    [
        ("KKT violation    2.2e−16", "KKT violation    0", True),
        ("KKT violation    2.2e−16", "KKT violation    1e−5", False),
        ("Margin width     2.82843", "Margin width     2.82844", False),
        ("Margin width     2.82843", "Margin  width    2.82843", False),
        ({"C": 1.0}, {"C": 1.0 + 1e-9, "nu": None}, True),
        ({"C": 1.0}, {"C": 1.0001}, False),
        ({"C": None}, {}, False),
        ({"y": [1.0, -1.0]}, {"y": [1, -1]}, False),
        ({"mu": [0.5, 0.5]}, {"mu": [0.5]}, False),
        ({"thumbnail": "00ff"}, {"thumbnail": "03fa"}, True),
        ({"thumbnail": "00ff"}, {"thumbnail": "00c0"}, False),
    ],
)
def test_the_comparison_allows_rounding_and_nothing_more(recorded, actual, agree):
    assert (not list(differences(recorded, actual))) == agree
