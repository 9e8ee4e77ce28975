"""Offers the work that a copy which crashed, or was killed, has left behind."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from svmstudio.core.errors import DataError
from svmstudio.project.project import Project
from svmstudio.ui.documents.questions import ask
from svmstudio.ui.documents.slots import Slot
from svmstudio.worker.projects import read_smoothly

if TYPE_CHECKING:
    from svmstudio.ui.window import Window

TITLE = "Recover unsaved work"


@dataclass(frozen=True)
class Found:
    slot: Slot
    name: str
    project: Project
    time: datetime


def offer_recovery(window: "Window", otherwise: Callable[[], object] = lambda: None) -> None:
    """Offer the newest abandoned work. `otherwise` is called if there is none, or none is wanted."""

    def offer(found: Found | None) -> None:
        if not found:
            otherwise()
            return

        def discard() -> None:
            found.slot.discard()
            offer_recovery(window, otherwise)

        def postpone() -> None:
            found.slot.release()
            otherwise()

        points = len(found.project.data)
        ask(
            window,
            TITLE,
            f"SVM Studio ended before “{found.name}” was saved.\n\n"
            f"A copy from {found.time:%d %B, %H:%M} has {points:,} point{'s' * (points != 1)}. Bring it back?",
            safe=("&Recover", lambda: window.documents.recover(found.name, found.project, found.slot)),
            destructive=("&Discard it", discard),
            cancel=("&Later", postpone),
        )

    def explain(result: tuple[Found | None, str]) -> None:
        found, damage = result
        if damage:
            window.warn(TITLE, damage).finished.connect(lambda: offer(found))
        else:
            offer(found)

    window.documents.files.submit(_find, explain, lambda error: explain((None, str(error))))


def _find() -> tuple[Found | None, str]:
    """Return the newest autosave that can be read, and what became of any newer ones that cannot."""
    damage = ""
    for slot, path in Slot.claim_abandoned():
        try:
            return Found(slot, path.stem, read_smoothly(path), datetime.fromtimestamp(path.stat().st_mtime)), damage
        except DataError:
            damage += f"The autosave of “{path.stem}” cannot be read. It has been moved to {slot.set_aside()}.\n"
    return None, damage
