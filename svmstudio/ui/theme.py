"""Colours and sizes. The classes are blue and orange, which every common kind of colour blindness tells apart."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from svmstudio.project.class_looks import PLAIN_SIDES, ClassLook
from svmstudio.project.machines import binary_sides, side_looks
from svmstudio.project.project import Project
from svmstudio.resources import RESOURCES
from svmstudio.ui.fonts import TEXT_FAMILY, text_font

PROJECTED_TEXT_PX = 18
"""The least text size while presenting: at 1280×720, and on anything smaller."""


@dataclass(frozen=True)
class Theme:
    paper: str
    """Behind plots, tables and fields."""
    panel: str
    rule: str
    ink: str
    faint: str
    """Secondary text."""
    positive: str
    negative: str
    accent: str
    good: str
    warning: str
    bad: str
    scale: float = 1.0
    """A factor on line widths, markers and spacing."""
    text_px: int = 13
    caption_scale: float = 1.0
    """A further factor on the size of a scene's words."""
    sides: tuple[ClassLook, ...] = PLAIN_SIDES
    """How the classes −1 and +1 look: those of the project, or of the machine that the two-class views show."""

    @property
    def is_dark(self) -> bool:
        return QColor(self.paper).lightness() < 128

    def of_class(self, label: float) -> str:
        return self.of_look(self.sides[int(label > 0)])

    def of_look(self, look: ClassLook) -> str:
        own = {"blue": self.positive, "orange": self.negative}
        return own.get(look.colour) or class_colour(look.colour, is_dark=self.is_dark)

    def for_project(self, project: Project) -> Self:
        """Return the theme with the looks of this project's two classes, or of the two sides of its machine."""
        sides = tuple(
            look._replace(name=plain.name)
            for look, plain in zip(side_looks(project, binary_sides(project)), PLAIN_SIDES, strict=True)
        )
        return self if sides == self.sides else replace(self, sides=sides)

    def tint(self, colour: str, share: float) -> str:
        """Return the opaque blend of `share` of a colour with the background."""
        return mix(self.paper, colour, share)

    def font(self, size: float = 1.0, *, bold: bool = False) -> QFont:
        return QFont(_font(round(self.text_px * size), bold))

    def enlarged(self, factor: float) -> Self:
        return replace(self, scale=self.scale * factor, text_px=round(self.text_px * factor))


LIGHT = Theme(
    paper="#ffffff", panel="#f4f5f7", rule="#d8dce2", ink="#1b2230", faint="#5d6778", positive="#1c62c9",
    negative="#ee8612", accent="#6d45d6", good="#15803d", warning="#a15c07", bad="#c62828",
)  # fmt: skip
DARK = Theme(
    paper="#14181f", panel="#1e232c", rule="#373f4c", ink="#e9edf3", faint="#9ba6b6", positive="#4d9bff",
    negative="#ffb04a", accent="#ac91ff", good="#4cc97c", warning="#f0b44c", bad="#ff7b72",
)  # fmt: skip

CLASS_HUES = {
    "blue": (LIGHT.positive, DARK.positive),
    "orange": (LIGHT.negative, DARK.negative),
    "green": ("#12a58a", "#22ba95"),
    "pink": ("#b52a6f", "#cc4787"),
    "brown": ("#57300a", "#8f5a1a"),
    "sky blue": ("#56b4e9", "#a5e6ff"),
    "red": ("#d92b1c", "#ff6450"),
    "yellow": ("#d8c500", "#f7f36d"),
    "purple": ("#52208f", "#9a55e0"),
    "grey": ("#747b86", "#b4b9c2"),
}
"""Each class colour on a light and on a dark background. They differ in lightness as well as in hue."""


@lru_cache(maxsize=64)
def _font(pixels: int, bold: bool) -> QFont:
    font = text_font()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


@lru_cache(maxsize=1024)
def mix(base: str, other: str, share: float) -> str:
    a = QColor(base)
    b = QColor(other)
    pairs = ((a.red(), b.red()), (a.green(), b.green()), (a.blue(), b.blue()))
    return QColor(*(round(low + (high - low) * share) for low, high in pairs)).name()


@lru_cache(maxsize=64)
def class_colour(name: str, *, is_dark: bool) -> str:
    """Return one of the class colours, such as "green" or "dark green", for a light or a dark background."""
    shade, _, hue = name.partition(" ")
    if shade not in ("dark", "light"):
        return CLASS_HUES[name][is_dark]
    return mix(CLASS_HUES[hue][is_dark], "#000000" if shade == "dark" else "#ffffff", 0.38)


def system_theme() -> Theme:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def icon(name: str, colour: str, theme: Theme) -> QIcon:
    """Return a Material Design icon by its name."""
    return QIcon(_icon_font().icon(f"mdi6.{name}", color=colour, color_disabled=mix(theme.panel, colour, 0.35)))


@cache
def _icon_font() -> Any:
    """Load the one font that is used. `qtawesome.icon` would load a dozen, which slows the launch."""
    import qtawesome

    folder = Path(qtawesome.__file__).with_name("fonts")
    font, characters = (next(folder.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json"))
    return qtawesome.IconicFont(("mdi6", font, characters))


def apply_theme(theme: Theme) -> None:
    """Restyle every widget of the application."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    sheet = _style_sheet(theme)
    if application.styleSheet() == sheet:
        return
    application.setPalette(_palette(theme))
    application.setStyleSheet(sheet)


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    colours = {
        theme.paper: (role.Base, role.ToolTipBase),
        theme.panel: (role.Window, role.Button, role.AlternateBase),
        theme.ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText),
        theme.faint: (role.PlaceholderText,),
        theme.accent: (role.Link, role.Accent),
        theme.tint(theme.accent, 0.25): (role.Highlight,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(mix(theme.panel, theme.ink, 0.4)))
    return palette


def _style_sheet(theme: Theme) -> str:
    """Labels take a `role` property: title, heading, faint, notice, good, warning or bad."""
    t = theme
    knob = round(7 * theme.scale)
    box = round(13 * theme.scale)
    hover = mix(t.panel, t.ink, 0.08)
    chosen = mix(t.panel, t.accent, 0.18)
    edge = mix(t.rule, t.ink, 0.12)
    frame = f"width: {box - 1}px; height: {box - 1}px; background: {t.paper}; border: 1px solid {t.faint};"
    # Fusion frames a ticked box in a shade of the panel, which cannot be seen on a dark one.
    ticked = f"""
        QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
            {frame} border-radius: 2px; image: url("{(RESOURCES / "icons" / "tick.svg").as_posix()}");
        }}
    """
    return f"""
        QWidget {{ font-family: "{TEXT_FAMILY}"; font-size: {t.text_px}px; }}
        QToolTip {{ color: {t.ink}; background: {t.paper}; border: 1px solid {t.rule}; padding: 4px; }}
        QLabel[role="title"] {{ font-weight: 600; font-size: {round(t.text_px * 1.1)}px; }}
        QLabel[role="heading"] {{ font-weight: 600; color: {t.faint}; }}
        QLabel[role="faint"] {{ color: {t.faint}; }}
        QLabel[role="notice"] {{ color: {t.accent}; }}
        QLabel[role="good"] {{ color: {t.good}; }}
        QLabel[role="warning"] {{ color: {t.warning}; }}
        QLabel[role="bad"] {{ color: {t.bad}; }}
        QToolBar {{ border: none; border-bottom: 1px solid {t.rule}; padding: 3px 6px; spacing: 1px; }}
        QToolBar::separator {{ background: {t.rule}; width: 1px; margin: 5px 5px; }}
        QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px 2px; }}
        QToolButton:hover {{ background: {hover}; }}
        QToolButton:checked {{ background: {chosen}; }}
        FoldButton {{ color: {t.faint}; font-weight: 600; padding: 2px 0; }}
        FoldButton:checked:!hover {{ background: transparent; }}
        ViewSwitcher {{ border: none; border-left: 1px solid {t.rule}; }}
        ViewSwitcher QToolButton {{ font-size: {t.text_px - 1}px; padding: 5px 0 3px 0; }}
        Welcome QToolButton, QToolButton[role="link"] {{ color: {t.accent}; }}
        QToolButton#model_panel:!hover, QToolButton#solution_panel:!hover {{ background: transparent; }}
        ViewList {{ background: {t.paper}; border: 1px solid {edge}; }}
        QFrame[role="rule"] {{ background: {t.rule}; min-height: 1px; max-height: 1px; }}
        QToolButton::menu-indicator {{ image: none; }}
        QPushButton {{ background: {t.paper}; border: 1px solid {edge}; border-radius: 5px; padding: 4px 10px; }}
        QPushButton:hover {{ background: {hover}; }}
        QPushButton:pressed, QPushButton:checked, QPushButton:default {{ background: {chosen}; }}
        QLineEdit {{ background: {t.paper}; border: 1px solid {edge}; border-radius: 4px; padding: 2px 3px; }}
        FormulaEditor {{ background: {t.paper}; border: 1px solid {edge}; border-radius: 4px; }}
        FormulaEditor:focus {{ border-color: {t.accent}; }}
        FormulaEditor[invalid="true"] {{ border-color: {t.bad}; }}
        QLineEdit:disabled {{ background: {t.panel}; }}
        QLineEdit:focus, QPushButton:focus, QToolButton:focus {{ border-color: {t.accent}; }}
        QLineEdit[invalid="true"] {{ border-color: {t.bad}; }}
        QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{ {frame} border-radius: 2px; }}
        {ticked if t.is_dark else ""}
        QRadioButton::indicator {{ {frame} border-radius: {(box + 1) // 2}px; }}
        QRadioButton::indicator:checked {{ background: {t.accent}; border-color: {t.accent}; }}
        QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
        QSlider:horizontal {{ min-height: {2 * knob + 6}px; }}
        QSlider::groove:horizontal {{ height: 4px; background: {t.rule}; border-radius: 2px; }}
        QSlider::sub-page:horizontal {{ background: {t.accent}; border-radius: 2px; }}
        QSlider::handle:horizontal {{
            background: {t.paper}; border: 2px solid {t.accent}; width: {2 * knob - 2}px;
            margin: {1 - knob}px 0; border-radius: {knob + 1}px;
        }}
        QSlider::handle:horizontal:focus {{ background: {t.accent}; }}
        QSlider::sub-page:horizontal:disabled {{ background: {t.rule}; }}
        QSlider::handle:horizontal:disabled {{ border-color: {t.rule}; }}
        QProgressBar {{ border: none; background: {t.rule}; border-radius: 3px; text-align: center; }}
        QProgressBar::chunk {{ background: {mix(t.panel, t.accent, 0.6)}; border-radius: 3px; }}
        QSplitter::handle {{ background: {t.rule}; }}
        QScrollArea {{ border: none; }}
        QScrollBar {{ background: transparent; border: none; }}
        QScrollBar:vertical {{ width: 10px; }}
        QScrollBar:horizontal {{ height: 10px; }}
        QScrollBar::handle {{ background: {edge}; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 6px; }}
        QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
        QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
        QStatusBar {{ border-top: 1px solid {t.rule}; }}
        QStatusBar::item {{ border: none; }}
        QTableView, ColouredText {{ border: 1px solid {t.rule}; }}
        QHeaderView::section {{
            background: {t.paper}; color: {t.faint}; border: none; border-bottom: 1px solid {t.rule}; padding: 3px 5px;
        }}
        QTabBar::tab {{ color: {t.faint}; padding: 5px 10px; border: none; border-bottom: 2px solid transparent; }}
        QTabBar::tab:selected {{ color: {t.ink}; border-bottom-color: {t.accent}; }}
        QTabBar::tab:focus {{ background: {hover}; }}
    """
