"""Offers the autosaved work of a run that crashed or was killed."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QWidget

from svmstudio.core.errors import DataError, OutOfMemoryError, system_reason
from svmstudio.project.project import Project
from svmstudio.ui.documents.autosave_slot import AutosaveSlot
from svmstudio.ui.documents.dialogs import ask, show_warning
from svmstudio.ui.documents.file_queue import FileQueue
from svmstudio.worker.projects import read_project_isolated

TITLE = "Recover unsaved work"


@dataclass(frozen=True)
class AbandonedWork:
    slot: AutosaveSlot
    name: str
    project: Project
    time: datetime


def offer_recovery(
    window: QWidget, files: FileQueue, recover: Callable[[AbandonedWork], object], otherwise: Callable[[], object]
) -> None:
    """Offer the newest abandoned work. `otherwise` is called if there is none, or none is wanted."""

    def offer(found: AbandonedWork | None) -> None:
        if not found:
            otherwise()
            return

        def discard() -> None:
            found.slot.discard()
            offer_recovery(window, files, recover, otherwise)

        def postpone() -> None:
            found.slot.release()
            otherwise()

        count = len(found.project.data)
        points = "1 point" if count == 1 else f"{count:,} points"
        ask(
            window,
            TITLE,
            f"SVM Studio ended before “{found.name}” was saved.\n\n"
            f"A copy from {found.time:%d %B, %H:%M} has {points}. Bring it back?",
            safe=("&Recover", lambda: recover(found)),
            destructive=("&Discard it", discard),
            cancel=("&Later", postpone),
        )

    def explain(result: tuple[AbandonedWork | None, str]) -> None:
        found, warnings = result
        if warnings:
            show_warning(window, TITLE, warnings).finished.connect(lambda: offer(found))
        else:
            offer(found)

    files.submit(_find_newest, explain, lambda error: explain((None, str(error))))


def _find_newest() -> tuple[AbandonedWork | None, str]:
    """Return the newest autosave that can be read, and what became of any newer ones that cannot."""
    AutosaveSlot.close_abandoned()
    warnings = ""
    for slot, path in AutosaveSlot.claim_abandoned():
        try:
            # Reading it as a project raises the same error for a damaged file as for one that another program holds.
            path.open("rb").close()
            time = datetime.fromtimestamp(path.stat().st_mtime)
            return AbandonedWork(slot, path.stem, read_project_isolated(path), time), warnings
        except (MemoryError, OutOfMemoryError):
            warnings += f"There is not enough memory to open the autosave of “{path.stem}”. {_keep(slot, path)}\n"
        except OSError as error:
            warnings += (
                f"The autosave of “{path.stem}” could not be opened. {system_reason(error)}. {_keep(slot, path)}\n"
            )
        except DataError:
            warnings += f"The autosave of “{path.stem}” cannot be read. It has been moved to {slot.quarantine()}.\n"
    return None, warnings


def _keep(slot: AutosaveSlot, path: Path) -> str:
    """Leave the autosave for a later try, and return the sentences that say so."""
    slot.release()
    return f"It has been kept in {path.parent}. Close other programs, and then choose File ▸ Recover unsaved work."
