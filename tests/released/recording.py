"""Describes what a command printed and wrote, leaving out whatever depends on the machine."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from svmstudio.resources import RESOURCES

FOLDER = Path(__file__).parent
RECORDINGS = FOLDER / "recordings.json"
COMMANDS = [
    line for line in (FOLDER / "commands.txt").read_text("utf-8").splitlines() if line and not line.startswith("#")
]
# Coarse enough that the machine's fonts hardly change it.
THUMBNAIL_SIZE = (16, 10)


def copy_inputs(folder):
    """Copy the files that the commands read into this folder, and return their paths there."""
    sources = [*(FOLDER / "inputs").iterdir(), RESOURCES / "examples/iris.csv"]
    return {Path(shutil.copy(source, folder)) for source in sources}


def describe(command, status, stdout, stderr, written):
    """Return the recording of one run. `written` holds the paths of the files that it made."""
    recording = {"status": status, "stderr": _without_usage(stderr)}
    if "--help" in command:
        recording["options"] = _options(stdout)
    elif "--json" in command:
        recording["json"] = json.loads(stdout)
        recording["json"]["solve_seconds"] = type(recording["json"]["solve_seconds"]).__name__
    else:
        recording["stdout"] = stdout.splitlines()
    recording["files"] = {path.name: _describe_file(path) for path in sorted(written)}
    return recording


def _without_usage(stderr):
    """Return the lines of a message. The usage summary is left out, since argparse wraps it to the terminal."""
    message = re.sub(r"\Ausage: .*?\n(?=svmstudio)", "", stderr, flags=re.DOTALL)
    # Only some versions of Python quote the choices.
    return re.sub(r"\(choose from .*\)", lambda choices: choices[0].replace("'", ""), message).splitlines()


def _options(help_text):
    """Return each option in a help text, with the values that it lists as its choices."""
    options = {}
    for invocation in re.findall(r"^  (-\S+(?: \S+)*)", help_text, flags=re.MULTILINE):
        choices = re.search(r"\{(.*?)\}", invocation)
        for name in re.findall(r"(?:^|, )(-[\w-]+)", invocation):
            options[name] = choices[1].split(",") if choices else []
    return options


def _describe_file(path):
    if path.suffix == ".png":
        with Image.open(path) as image:
            thumbnail = image.convert("RGB").resize(THUMBNAIL_SIZE, Image.Resampling.BOX)
            return {"size": list(image.size), "thumbnail": thumbnail.tobytes().hex()}
    if path.suffix == ".svg":
        root = ElementTree.parse(path).getroot()
        texts = {element.text or "" for element in root.iterfind(".//{*}text")}
        return {
            "view_box": root.get("viewBox"),
            # How many ticks an axis numbers depends on the width of the font.
            "words": sorted(text for text in texts if re.search(r"[^\W\d]", text)),
            "stroke_colours": sorted({element.get("stroke", "none") for element in root.iter()}),
        }
    if path.suffix == ".pdf":
        boxes = re.findall(rb"/MediaBox \[(.*?)\]", path.read_bytes())
        return {"page_sizes": sorted({box.decode() for box in boxes})}
    return {"lines": path.read_text("utf-8").splitlines()}
