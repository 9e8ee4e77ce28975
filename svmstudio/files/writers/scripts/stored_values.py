"""The values that a script needs. Small ones are written in it, and large ones go to a file beside it.

Users' text enters a script only through `repr`, never in a comment or a docstring.
"""

import io
import json
import sys
from pprint import pformat
from textwrap import indent
from typing import Any

import numpy as np
from numpy.typing import NDArray

from svmstudio.core.arrays import Matrix
from svmstudio.core.features import Features
from svmstudio.core.numbers import number_text
from svmstudio.files.writers.model_files import ModelFiles

DATA_ENDING = "_data.npz"
MOST_WRITTEN_ROWS = 50
MOST_WRITTEN_COLUMNS = 6
MOST_WRITTEN_LINES = 6
MOST_WRITTEN_ITEMS = 60
_WIDTH = 110


class StoredValues:
    """Each method returns the code that sets a name to a value."""

    def __init__(self) -> None:
        self.imports: set[str] = {"import numpy as np"}
        self._arrays: dict[str, NDArray[Any]] = {}

    def uses(self, module: str) -> bool:
        return any(line.split()[1].partition(".")[0] == module for line in self.imports)

    def value(self, name: str, value: Any) -> str:
        """Set the name to a list or a dictionary of texts and numbers."""
        if literal := _literal(value):
            return f"{name} = {literal}"
        self.imports.add("import json")
        as_bytes = np.frombuffer(json.dumps(value).encode(), np.uint8)
        return f"{name} = json.loads({self._saved(name, as_bytes)}.tobytes())"

    def array(self, name: str, values: Any) -> str:
        array = np.asarray(values)
        literal = array.size <= MOST_WRITTEN_ITEMS and _literal(array.tolist())
        return f"{name} = np.array({literal})" if literal else f"{name} = {self._saved(name, array)}"

    def table(self, name: str, rows: Matrix) -> str:
        """Set the name to a matrix, which is written a row a line."""
        if not (0 < len(rows) <= MOST_WRITTEN_ROWS and rows.shape[1] <= MOST_WRITTEN_COLUMNS):
            return f"{name} = {self._saved(name, rows)}"
        lines = (" ".join(map(number_text, row)) for row in rows.tolist())
        return "\n".join([f'{name} = np.loadtxt("""', *lines, '""".splitlines(), ndmin=2)'])

    def points(self, x: Features, details: dict[str, NDArray[Any]]) -> str:
        """Set `X` to the points, and each name in `details` to a value for each point."""
        is_small = 0 < x.shape[0] <= MOST_WRITTEN_ROWS and x.shape[1] + len(details) <= MOST_WRITTEN_COLUMNS
        if is_small and isinstance(x, np.ndarray):
            lines = [self.table("table", np.column_stack([x, *details.values()])), f"X = table[:, :{x.shape[1]}]"]
            for column, (name, values) in enumerate(details.items(), x.shape[1]):
                conversion = {"b": " == 1", "i": ".astype(int)"}.get(values.dtype.kind, "")
                lines.append(f"{name} = table[:, {column}]{conversion}")
            return "\n".join(lines)
        if isinstance(x, np.ndarray):
            points = self._saved("X", x)
        else:
            self.imports.add("from scipy.sparse import csr_array")
            parts = {"values": x.data, "indices": x.indices.astype(np.int32), "starts": x.indptr.astype(np.int32)}
            points = f"csr_array(({', '.join(self._saved(*part) for part in parts.items())}), shape={x.shape})"
        return "\n".join([f"X = {points}", *(f"{name} = {self._saved(name, each)}" for name, each in details.items())])

    def script(self, docstring: str, blocks: list[str]) -> ModelFiles:
        """Return the script that has these blocks of code after its imports, and the file of its large values."""
        imports = self.imports | {"from pathlib import Path"} if self._arrays else self.imports
        head = f'"""{docstring}"""\n\n{_import_block(imports)}\n\n'
        body = _joined(blocks)
        if not self._arrays:
            return ModelFiles((head + body,), None, DATA_ENDING)
        file = io.BytesIO()
        np.savez_compressed(file, **self._arrays)  # type: ignore[arg-type]
        pieces = (f"{head}stored = dict(np.load(Path(__file__).with_name(", f")))\n\n{body}")
        return ModelFiles(pieces, file.getvalue(), DATA_ENDING)

    def _saved(self, name: str, array: NDArray[Any]) -> str:
        self._arrays[name] = array
        return f'stored["{name}"]'


def function(signature: str, summary: str, lines: list[str]) -> str:
    """Return the code of a function. Empty lines are left out."""
    body = "\n".join([f'"""{summary}"""', *filter(None, lines)])
    return f"def {signature}:\n{indent(body, '    ')}"


def _literal(value: Any) -> str:
    """Return the code of a value, or nothing if that would be long."""
    if len(value) > MOST_WRITTEN_ITEMS:
        return ""
    if len(one_line := repr(value)) <= _WIDTH - 20:
        return one_line
    text = pformat(value, width=_WIDTH, compact=True, sort_dicts=False)
    lines = [text[1:].split("\n", 1)[0], *(line[1:] for line in text.split("\n")[1:])]
    inner = "\n".join(f"    {line}" for line in lines)[:-1]
    return f"{text[0]}\n{inner},\n{text[-1]}" if len(lines) <= MOST_WRITTEN_LINES else ""


def _import_block(imports: set[str]) -> str:
    """Return the standard library's imports and then the others, as they are usually ordered."""
    ordered = sorted(imports, key=lambda line: (line.startswith("from"), line))
    standard = [line for line in ordered if line.split()[1] in sys.stdlib_module_names]
    others = [line for line in ordered if line not in standard]
    return "\n\n".join("\n".join(group) for group in (standard, others) if group)


def _joined(blocks: list[str]) -> str:
    """Return the blocks with a blank line between them, and two around each function."""
    spaced = (f"\n{block}\n" if block.startswith("def ") else block for block in blocks if block)
    return "\n\n".join(spaced).replace("\n\n\n\n", "\n\n\n") + "\n"
