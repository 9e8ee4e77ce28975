"""The one family of errors. Each message is written for the user and says what to change."""

NOT_ENOUGH_MEMORY = "There is not enough memory for this. Close other programs, or use less data."


class StudioError(Exception):
    """Something the user can put right. It is shown as it is, with no traceback."""


class DataError(StudioError):
    """The points, or the file that holds them, cannot be used."""


class SettingError(StudioError):
    """A setting is out of range, or does not suit the data."""


class FormulaError(SettingError):
    """A typed formula cannot be read. The message is the reason, and `text[start:end]` is the part at fault."""

    def __init__(self, reason: str, start: int = 0, end: int = 0) -> None:
        super().__init__(reason)
        self.start = start
        self.end = end


class SaveError(StudioError):
    """A file could not be written."""


class OutOfMemoryError(StudioError):
    """It stands for Python's MemoryError. Nothing is wrong with the file or the settings."""

    def __init__(self, message: str = NOT_ENOUGH_MEMORY) -> None:
        super().__init__(message)


def system_reason(error: OSError) -> str:
    """Return why a file could not be read. A missing file is put in the same words on every system."""
    return "No such file or directory" if isinstance(error, FileNotFoundError) else str(error.strerror or error)
