"""The high-contrast themes, and the size of type for a display."""

from dataclasses import replace

from PySide6.QtCore import QSize

from svmstudio.ui.theme import PROJECTED_TEXT_PX, Theme

MOST_ENLARGEMENT = 1.5
# Lines and markers grow a little more than type, since a projector blurs them first.
SCALE_PER_TEXT_PX = 1.45 / PROJECTED_TEXT_PX

HIGH_CONTRAST_LIGHT = Theme(
    paper="#ffffff", panel="#f6f6f6", rule="#8f96a1", ink="#000000", faint="#2f3642", positive="#0047b8",
    negative="#dc6a00", accent="#5223c4", good="#05602a", warning="#7a4100", bad="#ab0f0f",
)  # fmt: skip
HIGH_CONTRAST_DARK = Theme(
    paper="#000000", panel="#0e1014", rule="#6d7686", ink="#ffffff", faint="#d3d9e2", positive="#5fabff",
    negative="#ffb53d", accent="#c4b0ff", good="#66e698", warning="#ffcc66", bad="#ff9a91",
)  # fmt: skip


def text_px_for(display: QSize) -> int:
    return round(PROJECTED_TEXT_PX * max(min(display.width() / 1280, display.height() / 720), 1))


def presentation_theme(ordinary: Theme, text_px: int) -> Theme:
    """Return the theme to present in, as light or dark as the ordinary one."""
    return replace(
        HIGH_CONTRAST_DARK if ordinary.is_dark else HIGH_CONTRAST_LIGHT,
        text_px=text_px,
        scale=text_px * SCALE_PER_TEXT_PX,
    )
