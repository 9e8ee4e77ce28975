"""What a benchmark reports."""

import importlib
import re
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    target: str
    result: str | Callable[[], object]
    """The figure, or what measures it. That is called only if the row is asked for."""


def print_rows(name, data_folder, pattern):
    for row in importlib.import_module(f"{__package__}.{name}").rows(data_folder):
        if re.search(pattern, row.work):
            result = row.result() if callable(row.result) else row.result
            print(f"| {row.work} | {row.target} | {result} |", flush=True)
