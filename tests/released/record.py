"""Records the commands that have no recording yet: python -m tests.released.record PATH/TO/svmstudio

Give the `svmstudio` of a released version, installed apart from this checkout. A recording that exists is kept.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.released.recording import COMMANDS, RECORDINGS, copy_inputs, describe


def record(program, command):
    # PYTHONPATH could make the released program import this checkout.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        inputs = copy_inputs(folder)
        arguments = [program, *shlex.split(command)]
        run = subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
        return describe(command, run.returncode, run.stdout, run.stderr, set(folder.iterdir()) - inputs)


def to_json(value, indent=""):
    """Return indented JSON in which only objects and lists of text take several lines."""
    inner = indent + " "
    if value and isinstance(value, dict):
        items = [f"{inner}{to_json(key)}: {to_json(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(items) + f"\n{indent}}}"
    if value and isinstance(value, list) and isinstance(value[0], str):
        return "[\n" + ",\n".join(inner + to_json(item) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)


if __name__ == "__main__":
    released = Path(sys.argv[1]).absolute()
    existing = json.loads(RECORDINGS.read_text("utf-8")) if RECORDINGS.exists() else {}
    recordings = {command: existing.get(command) or record(released, command) for command in COMMANDS}
    RECORDINGS.write_text(to_json(recordings) + "\n", "utf-8")
