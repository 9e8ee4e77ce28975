"""The manual's links lead somewhere, and the menu entries that it names exist."""

import re
from pathlib import Path

import pytest

from svmstudio import __version__
from svmstudio.ui.commands import MENUS

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """Return the file and the anchor of each link within the project."""
    addresses = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in addresses]


def anchors(page):
    """Return the anchors that GitHub gives to the page's headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in links(page):
        assert path.exists()
        assert not anchor or anchor in anchors(path)


def test_the_readme_lists_every_page_and_every_picture_is_shown():
    assert set(PAGES) - {path for path, _ in links(README)} == {README}
    assert set(ROOT.glob("docs/images/*")) <= {path for page in PAGES for path, _ in links(page)}


def test_the_changelog_has_this_version():
    assert f"\n## {__version__} " in prose(ROOT / "CHANGELOG.md")


def menu_paths(menu, above=""):
    for action in menu.actions():
        path = above + action.text().replace("&", "").replace("’", "'")
        yield path
        if action.menu():
            yield from menu_paths(action.menu(), f"{path} ▸ ")


def test_every_menu_entry_that_is_named_exists(user):
    entries = list(menu_paths(user.window.menuBar()))
    text = " ".join(word for page in PAGES for word in prose(page).split())
    named = re.findall(rf"\*\*((?:{'|'.join(MENUS)}) ▸ .*?)\*\*", text)
    assert named
    # The manual may shorten an entry, as in "Figure" for "Figure as PNG, SVG or PDF…".
    assert [name for name in named if not any(entry.startswith(name) for entry in entries)] == []
