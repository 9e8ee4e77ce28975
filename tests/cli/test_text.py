import json
import re

import pytest

from svmstudio.cli.main import main
from tests.files.readers.test_texts import class_files, table_text, write_folder
from tests.texts import REVIEWS, tabbed


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = table_text(
        [("stars", "review", "label"), *((k % 3, text, label) for k, (label, text) in enumerate(REVIEWS))]
    )
    new = {"new.txt": "Cold, cold soup\n\nA lovely fish\n", "inbox/a.txt": "Cold,\ncold soup"}
    write_folder(tmp_path, {"lines.txt": tabbed(), "stars.csv": table} | class_files(before="reviews/") | new)

    def run(command, status=0):
        assert main(command.split()) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in command else printed

    return run


def test_each_way_to_give_texts_starts_linear_and_unscaled_with_the_same_words(run):
    first, *others = (run(f"fit {file} --json") for file in ("lines.txt", "reviews", "stars.csv --text review"))
    assert first["features"][:3] == ["10", "45", "and"]
    assert first["dual_objective"] == run("fit lines.txt --kernel linear --scale none --json")["dual_objective"]
    for other in others:
        assert (other["features"], other["weights"]) == (first["features"], pytest.approx(first["weights"], abs=1e-8))


def test_a_project_keeps_its_words_until_an_option_changes_them(run):
    saved = run("fit stars.csv --text review --word-pairs --stop-words --weighting counts --save a.svmproj --json")
    assert run("fit a.svmproj --json")["weights"] == saved["weights"]
    changed = run("fit a.svmproj --no-word-pairs --json")
    assert changed["weights"] == run("fit lines.txt --stop-words --weighting counts --json")["weights"]
    run("fit stars.csv --save numbers.svmproj")
    assert run("fit numbers.svmproj --text review --json")["weights"] == run("fit lines.txt --json")["weights"]


def test_raw_texts_are_predicted(run):
    lines = run("predict reviews new.txt --json")
    assert lines["predicted"] == ["bad", "good"]
    assert run("predict lines.txt inbox --json")["f"] == pytest.approx(lines["f"][:1])
    assert run("predict lines.txt inbox").out.startswith('file,text,f(x),predicted label\na.txt,"Cold,\ncold soup",')


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--text stars", "holds numbers"),
        ("--text review --features stars", "Leave out --features"),
        ("--features stars,review", "prose, not a category"),
        ("--weighting counts", "not words"),
    ],
)
def test_options_that_do_not_suit_are_refused(run, options, cause):
    assert cause in run(f"fit stars.csv {options}", 2).err


def test_the_report_names_the_strongest_words(run):
    assert re.search(r"Most negative +cold, ", run("fit lines.txt").out)
