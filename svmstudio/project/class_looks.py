"""Each class's own colour and shape, by name. The theme and the markers say how they are drawn."""

import re
from functools import lru_cache
from typing import NamedTuple

HUES = ("blue", "orange", "green", "pink", "brown", "sky blue", "red", "yellow", "purple", "grey")
COLOURS = (*HUES, *(f"dark {hue}" for hue in HUES), *(f"light {hue}" for hue in HUES))
SHAPES = (
    "circle", "square", "triangle", "rhombus", "plus", "triangle down", "star", "pentagon", "hourglass", "dome",
    "triangle right", "four-pointed star", "wide bar", "tripod", "bow tie", "bowl", "triangle left", "tall bar",
    "six-pointed star", "chevron", "top left corner", "tripod down", "left half disc", "bottom right corner", "hexagon",
    "chevron down", "top right corner", "right half disc", "bottom left corner", "trapezium",
)  # fmt: skip
_COLOUR_WORDS = {hue: hue for hue in HUES} | {
    "gray": "grey",
    "silver": "grey",
    "black": "dark grey",
    "white": "light grey",
    "cyan": "sky blue",
    "navy": "dark blue",
    "magenta": "pink",
    "violet": "purple",
    "gold": "yellow",
}


class ClassLook(NamedTuple):
    name: str
    colour: str
    """One of COLOURS."""
    shape: str
    """One of SHAPES."""


def listed_classes(class_count: int) -> list[int]:
    """Return the class indices in the order of the legend and of the keys 1 to 9. Of two classes, +1 comes first."""
    return [1, 0] if class_count == 2 else list(range(class_count))


def colour_in_name(name: str) -> str | None:
    """Return the colour that a name such as "Red", "redTeam" or "dark greens" speaks of, if there is just one."""
    words = [word.lower().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    colours = {_COLOUR_WORDS[word] for word in words if word in _COLOUR_WORDS}
    if len(colours) != 1:
        return None
    colour = colours.pop()
    return next((f"{word} {colour}" for word in words if f"{word} {colour}" in COLOURS), colour)


def unused_colour(used: set[str], wanted: str | None = None) -> str:
    """Return the wanted colour if it is free, else another shade of it, else the first colour that is free."""
    shades = [colour for colour in COLOURS if wanted and colour.endswith(wanted.split()[-1])]
    return next(colour for colour in (wanted, *shades, *COLOURS) if colour and colour not in used)


@lru_cache(maxsize=32)
def looks_for(names: tuple[str, ...], chosen: tuple[ClassLook, ...] = ()) -> tuple[ClassLook, ...]:
    """Return each class's look: those `chosen` if they are for these classes, and otherwise the automatic ones."""
    if tuple(look.name for look in chosen) == names:
        return chosen
    listed = listed_classes(len(names))
    colours: dict[int, str] = {}
    for index in sorted(listed, key=lambda index: colour_in_name(names[index]) is None):
        used = set(colours.values())
        usual = COLOURS[listed.index(index)]
        colours[index] = unused_colour(used, colour_in_name(names[index]) or (None if usual in used else usual))
    return tuple(ClassLook(name, colours[index], SHAPES[listed.index(index)]) for index, name in enumerate(names))


PLAIN_SIDES = looks_for(("−1", "+1"))
