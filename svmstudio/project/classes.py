"""Edits of the classes themselves: adding, renaming, recolouring and removing one."""

from dataclasses import replace
from itertools import chain, count
from string import ascii_uppercase

import numpy as np

from svmstudio.core.arrays import Indices
from svmstudio.core.dataset import MOST_CLASSES, Dataset
from svmstudio.core.errors import SettingError
from svmstudio.project.class_looks import SHAPES, ClassLook, colour_in_name, listed_classes, unused_colour
from svmstudio.project.kept_models import with_weights_following
from svmstudio.project.project import Project
from svmstudio.project.view import PinnedModel

_SIGNS = {"-1": 0, "1": 1}


def plain_number(text: str) -> str:
    """Return a typed sign or whole number in one spelling, so that "+1" is "1.0" and "−1" is "-1"."""
    return text.strip().replace("−", "-").removeprefix("+").removesuffix(".0")


def has_plain_sign(name: str) -> bool:
    """Return whether a class has no name but +1 or −1."""
    return name in Dataset.class_names


def added_class(project: Project) -> Project:
    """Return the project with a further, empty class, which is listed last.

    Two classes that are known only as +1 and −1 become A and B, since those signs now belong to each machine.
    """
    looks = project.looks
    if len(looks) == MOST_CLASSES:
        raise SettingError(f"There can be at most {MOST_CLASSES} classes.")
    order = listed_classes(len(looks))
    kept = [looks[index] for index in order]
    if [plain_number(look.name) for look in looks] == list(_SIGNS):
        kept = [look._replace(name=name) for look, name in zip(kept, "AB", strict=True)]
    names = {look.name for look in kept}
    name = next(
        name for name in chain(ascii_uppercase[len(kept) :], map(str, count(len(kept) + 1))) if name not in names
    )
    shape = next(shape for shape in SHAPES if shape not in {look.shape for look in kept})
    new = ClassLook(name, unused_colour({look.colour for look in kept}), shape)
    return _with_classes(project, order, [*kept, new])


def removed_class(project: Project, index: int) -> Project:
    """Return the project without this class and its points. The others keep their looks and their order in lists."""
    looks = project.looks
    if len(looks) == 2:
        raise SettingError("There must be at least two classes.")
    others = [other for other in range(len(looks)) if other != index]
    order = [others[place] for place in listed_classes(len(others))]
    emptied = project.with_data(project.data.without(np.flatnonzero(project.data.y == index)))
    return _with_classes(emptied, order, [looks[other] for other in order])


def renamed_class(project: Project, index: int, name: str) -> Project:
    """Return the project with another name for a class. A name that speaks of a colour brings that colour."""
    name = " ".join(name.split())
    looks = list(project.looks)
    if not name:
        raise SettingError("A class needs a name.")
    if name == looks[index].name:
        return project
    if name in project.data.class_names:
        raise SettingError(f"Another class is already called “{name}”.")
    looks[index] = looks[index]._replace(name=name)
    old_name = project.data.class_names[index]
    renamed = project.with_data(_with_names(project.data, {old_name: name})).with_view(class_looks=tuple(looks))
    renamed = renamed.with_view(pinned=_pinned_with_names(project, {old_name: name}))
    wanted = colour_in_name(name)
    if not wanted:
        return renamed
    named_colours = {look.colour for look in looks if look.name != name and colour_in_name(look.name)}
    return recoloured_class(renamed, index, unused_colour(named_colours, wanted))


def recoloured_class(project: Project, index: int, colour: str) -> Project:
    """Return the project with another colour for a class. A class that had that colour takes the old one."""
    old = project.looks[index].colour
    looks = [look._replace(colour=old) if look.colour == colour else look for look in project.looks]
    looks[index] = looks[index]._replace(colour=colour)
    return project.with_view(class_looks=tuple(looks))


def relabelled(project: Project, rows: Indices, index: int) -> Project:
    return project.with_data(project.data.labelling(rows, index))


def typed_class(data: Dataset, text: str) -> int:
    """Return the index of the class that was typed: by its name in any case, or one of two by its sign."""
    sign = plain_number(f"{text.strip()}1" if text.strip() in ("+", "-", "−") else text)
    if not data.is_multiclass and sign in _SIGNS and text.strip() not in data.class_names:
        return _SIGNS[sign]
    for spelling in (str.strip, lambda name: plain_number(name).casefold()):
        found = [index for index, name in enumerate(data.class_names) if spelling(name) == spelling(text)]
        if len(found) == 1:
            return found[0]
    if data.is_multiclass:
        raise SettingError(f"A class is one of {', '.join(data.class_names)}.")
    raise SettingError("A class is +1 or −1.")


def _with_names(data: Dataset, new_names: dict[str, str]) -> Dataset:
    return replace(data, class_names=tuple(new_names.get(name, name) for name in data.class_names))


def _pinned_with_names(project: Project, new_names: dict[str, str]) -> PinnedModel | None:
    """Return the pinned model with its classes renamed too, since its machines and weights are matched by name."""
    pinned = project.view.pinned
    if pinned is None:
        return None
    # A class that has since been removed gives up its name to the one that now takes it.
    freed = {new: old for old, new in new_names.items()}
    return replace(pinned, data=_with_names(pinned.data, freed | new_names))


def _with_classes(project: Project, order: list[int], looks: list[ClassLook]) -> Project:
    """Return the project with these classes. `order` has the old indices of the first ones, and any others are new."""
    data = project.data
    new_indices = np.zeros(len(data.class_names), np.int64)
    new_indices[order] = np.arange(len(order))
    settings = with_weights_following(project.settings, order)
    names = tuple(look.name for look in looks)
    pinned = _pinned_with_names(project, {data.class_names[old]: names[new] for new, old in enumerate(order)})
    data = replace(data, y=new_indices[data.y], class_names=names, source=replace(data.source, threshold=None))
    view = replace(project.view, class_looks=tuple(looks), machine=None, pinned=pinned, candidates=(), truth=None)
    view = view.with_kept_changed(lambda each: with_weights_following(each, order))
    if view.projection == "margin":
        view = replace(view, window=None)
    return replace(project, data=data, settings=settings, view=view)
