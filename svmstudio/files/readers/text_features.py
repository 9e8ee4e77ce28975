"""The choice of a column of prose, whose words are then the features."""

from dataclasses import replace

from svmstudio.core.errors import DataError
from svmstudio.core.phrases import quoted
from svmstudio.files.readers.choices import UNLABELLED_TEXTS, ColumnChoices
from svmstudio.files.readers.guessing.values import could_be_prose
from svmstudio.files.readers.table import DataColumn, DataTable


def chosen_prose(table: DataTable, choices: ColumnChoices) -> DataColumn | None:
    """Return the column whose words are the features, or None if the features are columns."""
    columns = [table.columns[j] for j in choices.features]
    return columns[0] if len(columns) == 1 and could_be_prose(columns[0]) else None


def check_prose_is_alone(table: DataTable, choices: ColumnChoices) -> None:
    columns = [table.columns[j] for j in choices.features]
    if len(columns) > 1 and (prose := next((column for column in columns if column.role == "prose"), None)):
        raise DataError(
            f"{quoted(prose.name)} is prose, not a category. Choose it alone, so that its words are the features "
            "(--text), or leave it out."
        )


def with_prose(table: DataTable, index: int) -> DataTable:
    """Return the table with this column taken as prose, however short its texts are."""
    column = table.columns[index]
    if column.kind != "text":
        holds = "numbers" if column.kind == "number" else "nothing"
        raise DataError(f"The column {quoted(column.name)} holds {holds}, not text. Choose another (--text).")
    return replace(table, columns=(*table.columns[:index], replace(column, role="prose"), *table.columns[index + 1 :]))


def prose_notes(table: DataTable, choices: ColumnChoices) -> list[str]:
    """Return a sentence on the words that are the features, or else on prose that could be used."""
    if prose := chosen_prose(table, choices):
        note = f"The features are the words of {quoted(prose.name)}: {choices.words.description} (--weighting)."
        return [note, UNLABELLED_TEXTS] if table.has_only_texts else [note]
    unused = [
        quoted(column.name) for j, column in enumerate(table.columns) if column.role == "prose" and j != choices.label
    ]
    return [f"To learn from the words of {unused[0]}, choose it as the only feature (--text)."] if unused else []
