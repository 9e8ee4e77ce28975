import csv
import json
import runpy

import pytest

from svmstudio.cli.main import main
from svmstudio.files.project.project_file import read_project
from tests.files.readers.samples import xlsx

HARD = "--kernel linear -C inf --scale none"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text("id,w,h,kind\n1,0,0,cat\n2,2,0,dog\n")
    (tmp_path / "new.csv").write_text("h,w,kind,id\n5,3,dog,07\n1,?,cat,08\n1,0.5,dog,09\n")
    (tmp_path / "cars.csv").write_text("mpg,weight,power\n10,9,1\n20,7,1\n30,3,1\n40,1,1\n50,?,1\n")

    def run(command, status=0):
        assert main(command.split()) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in command else printed

    return run


def test_json_has_an_entry_for_each_row_and_scores_the_true_labels(run):
    result = run(f"predict pets.csv new.csv {HARD} --json")
    assert (result["predicted"], result["f"]) == (["dog", None, "cat"], pytest.approx([2, None, -0.5]))
    assert (result["n"], result["skipped"], result["correct"]) == (3, 1, 1)


def test_the_table_is_printed_alone_or_saved(run, tmp_path):
    printed = run(f"predict pets.csv new.csv {HARD}")
    assert printed.out.splitlines()[::2] == ["h,w,kind,id,f(x),predicted kind", "1,?,cat,08,,"]
    assert "1 of 2 match" in printed.err
    assert "Always guessing “cat”: 0.0%." in printed.err
    assert "Saved 2 predictions" in run(f"predict pets.csv new.csv {HARD} -o out.csv").out
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == printed.out


def test_a_saved_project_predicts_as_its_data_file_does(run, tmp_path):
    (tmp_path / "more.csv").write_text("mpg,weight,power\n24,8,1\n26,2,1\n")
    options = "--label mpg --threshold median --scale standard -C 5"
    fitted = run(f"fit cars.csv {options} --test more.csv --save cars.svmproj --json")
    assert (fitted["classes"], fitted["test"]["correct"]) == (["mpg ≤ 25", "mpg > 25"], 2)
    assert read_project(tmp_path / "cars.svmproj").data.test_files.names == ("more.csv",)
    result = run("predict cars.svmproj more.csv --json")
    assert (result["predicted"], result["correct"]) == (fitted["classes"], 2)
    assert result["f"] == pytest.approx(fitted["test"]["f"])


def test_a_model_is_saved_for_libsvm_or_as_a_script(run, tmp_path):
    saved = run("fit pets.csv --features w,h --scale range --save pets.model --json")["choices"][-1]
    assert all(words in saved for words in ("pets.range", "“w”, “h”", "-1 is “cat”"))
    assert (tmp_path / "pets.range").read_text("utf-8") == "x\n-1 1\n1 0 2\n2 -1 1\n"
    run("fit cars.csv --label mpg --threshold median --probabilities --save cars.py")
    assert runpy.run_path("cars.py")["predict_proba"]([[9, 1], [1, 1]]).argmax(axis=1).tolist() == [0, 1]


def test_values_votes_and_probabilities(run, tmp_path):
    line = run("predict cars.csv cars.csv --task regress --label mpg --kernel linear -C 1000 --epsilon 2 --json")
    assert line["predicted"] == pytest.approx([10, 20, 30, 40, None], abs=2.001)
    (tmp_path / "three.csv").write_text("x,kind\n" + "".join(f"{k},{'abc'[k // 6]}\n" for k in range(18)), "utf-8")
    result = run("predict three.csv three.csv --kernel linear --probabilities --json")
    assert (result["f"], result["correct"]) == (None, 18)
    assert sum(result["probabilities"][0]) == pytest.approx(1)
    header = next(csv.reader(run("predict three.csv three.csv --probabilities").out.splitlines()))
    assert header[-4:] == ["P(a)", "P(b)", "P(c)", "predicted kind"]


def test_an_unsolved_model_predicts_nothing(run, tmp_path):
    (tmp_path / "mixed.csv").write_text("w,h,kind\n0,0,cat\n1,0,dog\n2,0,cat\n")
    result = run(f"predict mixed.csv new.csv {HARD} --json -o out.csv")
    assert (result["status"], result["predicted"]) == ("not_separable", None)
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("predict pets.csv cars.csv", "cars.csv: It has no column “w”"),
        ("predict pets.csv new.csv -o new.csv", "would replace"),
        ("predict pets.csv new.csv -o absent/out.csv", "does not exist"),
        ("fit pets.csv --save out.csv", "must end in .svmproj or .model or .py"),
        ("fit pets.csv --kernel laplacian --save pets.model", "cannot hold this Laplacian kernel"),
        ("fit pets.csv --label kind --threshold 1", "“kind” is text"),
        ("fit cars.csv --label mpg --threshold 40", "No value of “mpg” is above 40"),
        ("fit cars.csv --label mpg --threshold median --task regress", "--threshold makes the two classes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run, command, words):
    assert words in run(command, status=2).err


def test_a_project_takes_another_label_and_columns_that_it_did_not_use(run):
    run("fit cars.csv --label mpg --task regress --features power --save cars.svmproj")
    options = "--threshold median --features weight --json"
    again = run(f"fit cars.svmproj {options}")
    direct = run(f"fit cars.csv --label mpg {options}")
    assert (again["classes"], again["mu"], again["skipped"]) == (direct["classes"], direct["mu"], 1)


def test_a_workbook_is_predicted_on_the_sheet_that_is_new(run, tmp_path):
    book = xlsx(old=[["w", "h", "kind"], [0, 0, "cat"], [2, 0, "dog"]], new=[["w", "h"], [5, 1]])
    (tmp_path / "both.xlsx").write_bytes(book)
    result = run(f"predict both.xlsx both.xlsx {HARD} --json")
    assert result["predicted"] == ["dog"]
    assert "“new”" in result["choices"][-1]


def test_rows_and_labels_that_cannot_be_used_are_named(run, tmp_path):
    (tmp_path / "odd.csv").write_text("w,h,kind\n3,0,dog\n,1,cat\n0,0,emu\n")
    notes = run(f"predict pets.csv odd.csv {HARD}").err
    assert all(words in notes for words in ("1 of 1 match", "in “w” (line 3)", "class of 1 row: “emu”"))


def test_a_map_of_a_feature_that_is_dropped_gives_way_with_a_word(run):
    run("fit cars.csv --label mpg --threshold median --feature-map x1,x2^2 --save cars.svmproj")
    result = run("fit cars.svmproj --threshold 15 --features weight --json")
    assert (result["kernel"], "did not suit" in result["choices"][-1]) == ("linear", True)
