"""Small files in every format, made on the spot."""

import io
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
from scipy.io import savemat

from svmstudio.core.source_rows import NO_SOURCE
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.reading import read_content
from svmstudio.files.readers.table import ReadOptions

X = [[1.5, -2.0], [0.25, 3.0], [4.0, 1250.5], [-0.75, 6.0]]
Y = [-1, 1, -1, 1]
ROWS = [["a", "b", "kind"], *([*x, "yes" if y > 0 else "no"] for x, y in zip(X, Y, strict=True))]
CSV = "a,b,kind\n1.5,-2,no\n0.25,3,yes\n4,1250.5,no\n-0.75,6,yes\n"
LIBSVM = "-1 1:1.5 2:-2\n+1 1:0.25 2:3\n-1 1:4 2:1250.5\n+1 1:-0.75 2:6\n"
ARFF_HEADER = "% note\n@RELATION r\n@ATTRIBUTE a REAL\n@attribute 'b' numeric\n@attribute kind {no, yes}\n@data\n"
ARFF = ARFF_HEADER + CSV.partition("\n")[2]
ORANGE = "kind\ta\tb\tw\nno yes\tc\tcontinuous\tc\nclass\t\t\tmeta\n"
ORANGE += "no\t1.5\t-2\t1\nyes\t.25\t3\t1\nno\t4\t1250.5\t1\nyes\t-.75\t6\t1\n"
# The CSV above, as LibreOffice saves it for Excel 97.
XLS = (Path(__file__).parent / "points.xls").read_bytes()


def imported(content, reading=None, **choices):
    table = read_content(content.encode() if isinstance(content, str) else content, reading or ReadOptions())
    return build_dataset(table, guess_choices(table, **choices))


def without_source(data):
    """Return the points alone, as if they had been clicked in."""
    return replace(data, source=NO_SOURCE)


def written(write):
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return written(book.save)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def ods(rows, row_attributes="", cell_attributes=""):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return (
            f"<table:table-cell {cell_attributes} office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"
        )

    body = "".join(f"<table:table-row {row_attributes}>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{body}</table:table></office:spreadsheet>'
            "</office:body></office:document-content>",
        }
    )


def mat(compressed=False, **variables):
    return written(lambda stream: savemat(stream, variables, do_compression=compressed))


def npy(array):
    return written(lambda stream: np.save(stream, array))


def npz(**arrays):
    return written(lambda stream: np.savez_compressed(stream, **arrays))
