"""The edit that adds a typed point, such as `3 4 -1` or `3 4 Red`."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from svmstudio.core.arithmetic import parse, parse_list
from svmstudio.core.dataset import Dataset
from svmstudio.core.errors import SettingError
from svmstudio.project import editing
from svmstudio.project.classes import added_class, has_plain_sign, plain_number, renamed_class, typed_class
from svmstudio.project.project import Project


def added_typed(project: Project, text: str) -> Project:
    """Return the project with the typed point. A name that no class has yet makes a class."""
    data = project.data
    if data.task == "novelty":
        return editing.added(project, parse_list(text, data.p), 1)
    if data.task == "regress":
        try:
            *x, y = parse_list(text, data.p + 1)
        except SettingError as error:
            raise SettingError(f"{error} The coordinates come first, and then the target y.") from None
        return editing.added(project, x, y)
    readings = _readings(text, data.p)
    for x, name in readings:
        with suppress(SettingError):
            return editing.added(project, x, typed_class(data, name))
    for x, name in readings:
        if _can_name_a_class(name, data):
            project = _with_class(project, name)
            return editing.added(project, x, project.data.class_names.index(name))
    classes = "+1, −1" if data.class_names == Dataset.class_names else ", ".join(data.class_names)
    coordinates = "the coordinate" if data.p == 1 else f"the {data.p} coordinates"
    raise SettingError(f"Type {coordinates}, and then the class: {classes} or a new name.")


def new_class_sentence(before: Dataset, after: Dataset) -> str:
    """Return what to tell the user of the class that a typed point made, or "" if it made none."""
    if after.class_names == before.class_names:
        return ""
    if after.is_multiclass:
        return f"“{after.class_names[-1]}” is a new class. If that was a typing mistake, undo it."
    sides = zip(after.class_names, ("−1", "+1"), strict=True)
    return " and ".join(f"“{name}” is class {sign}" for name, sign in sides if not has_plain_sign(name)) + "."


def _readings(text: str, feature_count: int) -> list[tuple[list[float], str]]:
    """Return each way to read the text as the coordinates and then a class, whose name may hold spaces."""
    typed = " ".join(text.split())
    readings = []
    for row in (typed, *re.findall(r"^[(\[](.*)[)\]]$", typed)):
        # A name is short, so only the last few gaps can come before it.
        for gap in list(re.finditer(r"[ ,;]+", row))[-8:]:
            with suppress(SettingError):
                readings.append((parse_list(row[: gap.start()], feature_count), row[gap.end() :].strip("\"'“”")))
    return readings


def _can_name_a_class(name: str, data: Dataset) -> bool:
    """Return whether this is a name and no further coordinate. A number is one only where all the classes are."""
    if plain_number(name).isdecimal():
        return all(plain_number(each).isdecimal() for each in data.class_names)
    with suppress(SettingError):
        parse(name.partition(" ")[0])
        return False
    return name[:1].isalpha()


def _with_class(project: Project, name: str) -> Project:
    """Return the project with a class of this name: an empty one that is known only by its sign, or else a new one."""
    data = project.data
    names = list(data.class_names)
    free = [index for index, each in enumerate(names) if has_plain_sign(each) and not np.any(data.y == index)]
    if data.is_multiclass or not free:
        return renamed_class(added_class(project), len(names), name)
    if project.view.class_looks:
        return renamed_class(project, free[-1], name)
    names[free[-1]] = name
    # As in a file of the same rows, the later name is +1. There is no model yet whose signs that could change.
    if not any(map(has_plain_sign, names)) and names[0].casefold() > names[1].casefold():
        return project.with_data(replace(data, y=1 - data.y, class_names=tuple(names[::-1])))
    return project.with_data(replace(data, class_names=tuple(names)))
