"""Offers the autosaved work of a run that crashed or was killed."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from PySide6.QtWidgets import QWidget

from svmstudio.core.errors import DataError, OutOfMemoryError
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
        found, damage = result
        if damage:
            show_warning(window, TITLE, damage).finished.connect(lambda: offer(found))
        else:
            offer(found)

    files.submit(_find_newest, explain, lambda error: explain((None, str(error))))


def _find_newest() -> tuple[AbandonedWork | None, str]:
    """Return the newest autosave that can be read, and what became of any newer ones that cannot."""
    AutosaveSlot.close_abandoned()
    damage = ""
    for slot, path in AutosaveSlot.claim_abandoned():
        try:
            return AbandonedWork(
                slot, path.stem, read_project_isolated(path), datetime.fromtimestamp(path.stat().st_mtime)
            ), damage
        except (MemoryError, OutOfMemoryError):
            slot.release()
            raise OutOfMemoryError(
                f"There is not enough memory to open the autosave of “{path.stem}”. It has been kept. "
                "Close other programs, and then choose File ▸ Recover unsaved work."
            ) from None
        except DataError:
            damage += f"The autosave of “{path.stem}” cannot be read. It has been moved to {slot.quarantine()}.\n"
    return None, damage
