"""The self-test's jobs. Each uses a library that the worker loads late, and that a bundle could therefore lack."""

import bz2
import gzip
import io
import zipfile

import numpy as np

from svmstudio.core.errors import StudioError
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.reading import read_content
from svmstudio.worker.process import JobContext

_ROWS = np.array([[0.5, 1.5, -1], [1.5, 0.25, -1], [3.5, 4.5, 1], [4.5, 2.5, 1]])


def expect(condition: object, message: str) -> None:
    """Fail the step with this message, unless the condition holds."""
    if not condition:
        raise StudioError(message)


def solve_with_each_backend(context: JobContext) -> str:
    from svmstudio.core.solver.qp import BACKENDS, backend_works

    for backend in BACKENDS:
        expect(backend_works(backend), f"{backend} did not find the known answer.")
    return ", ".join(BACKENDS)


def read_each_format(context: JobContext) -> str:
    from scipy.io import savemat

    text = "größe,länge,klasse\n" + "".join(",".join(map(str, row)) + "\n" for row in _ROWS)
    matlab = io.BytesIO()
    numpy = io.BytesIO()
    savemat(matlab, {"X": _ROWS[:, :2], "y": _ROWS[:, 2:]})  # type: ignore[arg-type]  # The stubs omit files.
    np.savez_compressed(numpy, X=_ROWS[:, :2], y=_ROWS[:, 2])
    files = {
        "CSV": text.encode("cp1252"),
        "gzip": gzip.compress(text.encode("utf-16")),
        "bzip2": bz2.compress(text.encode()),
        "Excel": _workbook(),
        "MATLAB": matlab.getvalue(),
        "NumPy": numpy.getvalue(),
    }
    for name, content in files.items():
        table = read_content(content)
        data = build_dataset(table, guess_choices(table)).data
        expect(np.array_equal(np.column_stack([data.points(), data.targets]), _ROWS), f"A {name} file was misread.")
    table = read_content(b"good\tThe bread was warm\nbad\tThe soup was cold\n")
    expect(build_dataset(table, guess_choices(table)).data.p == 6, "The words of texts were miscounted.")
    return ", ".join([*files, "texts"])


def _workbook() -> bytes:
    """Return a minimal .xlsx file. It is built by hand, since nothing that we depend on writes one."""
    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="r1" Type="{schema}/{{}}" Target="{{}}"/></Relationships>'
    rows = "".join("<row>" + "".join(f"<c><v>{value}</v></c>" for value in row) + "</row>" for row in _ROWS)
    parts = {
        "_rels/.rels": link.format("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{schema}"><sheets><sheet name="A" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": link.format("worksheet", "worksheets/a.xml"),
        "xl/worksheets/a.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()
