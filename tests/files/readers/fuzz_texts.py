"""Feeds damaged texts to the readers: as tables, lines and folders, to fit, to test on and to predict.

For a long run: python -m tests.files.readers.fuzz_texts COUNT [SEED]
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from svmstudio.core.errors import DataError
from svmstudio.core.text.options import WordOptions
from svmstudio.files.readers.matching import read_matching
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_table
from tests.files.readers.fuzz import check_kept_whole, damaged, main
from tests.files.readers.test_texts import TEXT_SEEDS, write_folder
from tests.texts import REVIEWS, text_project

# Windows allows no < or > in a name.
MARKUP = "é &amp;/" if sys.platform == "win32" else "é <b>/"
FOLDERS = ("bad/", "good/", "good/", "good/more/", "1/", "NA/", "test/", ".hidden/", MARKUP, "")
SUFFIXES = (".txt", ".txt", ".txt", "", ".csv", ".pdf")
TRAINED = text_project()


def damaged_source(rng, scratch):
    if rng.random() < 0.75:
        return write_folder(scratch, {"case": damaged(rng.choice(TEXT_SEEDS).encode(), rng)}) / "case"
    files = {}
    for number, (_, text) in enumerate(rng.sample(REVIEWS, rng.randrange(1, 9))):
        content = text.encode(rng.choice(["utf-8", "utf-8", "utf-16", "cp1252"]))
        name = f"{rng.choice(FOLDERS)}text{number}{rng.choice(SUFFIXES)}"
        files[name] = damaged(content, rng) if rng.random() < 0.3 else content
    return write_folder(scratch, files)


def outcome(path, rng):
    with suppress(DataError):
        matched = read_matching(path, TRAINED.data, labelled=rng.random() < 0.5)
        if matched.y is not None:
            matched.added_to(TRAINED, "case")
    words = WordOptions(rng.choice(["tfidf", "counts", "presence"]), rng.random() < 0.5, rng.random() < 0.5)
    options = ImportOptions(rng.choice([None, None, "novelty"]), missing=rng.choice(["skip", "fill"]), words=words)
    try:
        _, data = preview(read_table(path), options)
    except DataError:
        return "refused"
    if data is None:
        return "refused"
    check_kept_whole(data)
    return "read"


def text_case(rng, scratch):
    with tempfile.TemporaryDirectory(dir=scratch.parent) as folder:
        return outcome(damaged_source(rng, Path(folder)), rng)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]), case=text_case)
