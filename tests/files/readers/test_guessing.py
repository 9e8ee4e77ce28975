"""Which column is taken for the label, which are left out and why, and which honest features stay."""

import numpy as np
import pytest

from svmstudio.cli.main import main
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.guessing.labels import UnclearLabelError, guess_label, ranked_labels
from svmstudio.files.readers.guessing.unused import unused_columns
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_text
from tests.files.readers.samples import imported

ROWS = np.arange(12)
SHUFFLED = ROWS * 7 % 12
MEASURED = SHUFFLED + 0.5
TWO = ROWS // 6
OTHER_TWO = ROWS % 2
THREE = ROWS % 3
WORDS = np.array(["ash", "oak"])[TWO]
HUES = np.array(["red", "green", "blue"])[THREE]


def text_of(columns):
    return "".join(",".join(map(str, row)) + "\n" for row in [columns, *zip(*columns.values(), strict=True)])


def table_of(columns):
    return read_text(text_of(columns))


@pytest.mark.parametrize(
    "name",
    [
        "label",
        "Target",
        "Class",
        "y",
        "OUTCOME",
        "class_label",
        "y_true",
        "Klasse",
        "étiquette",
        "класс",
        "标签",
        "y_label",
        "target (0/1)",
        "Class [1=yes]",
    ],
)
@pytest.mark.parametrize("classes", [TWO, THREE])
def test_a_name_beats_the_last_place(name, classes):
    table = table_of({name: classes, "dose": MEASURED, "smoker": OTHER_TWO})
    assert guess_choices(table).label == preview(table, ImportOptions())[0].label == 0
    assert guess_choices(table, positive="1").label == 0


@pytest.mark.parametrize(
    ("columns", "label", "confidence"),
    [
        ({"x": THREE, "y": OTHER_TWO, "colour": WORDS}, "colour", "weak"),
        ({"y": TWO, "x": MEASURED}, "y", "likely"),
        ({"Class": THREE, "age": MEASURED, "Survived": TWO}, "Survived", "likely"),
        ({"class": OTHER_TWO, "age": MEASURED, "target": TWO}, "target", "likely"),
        ({"Pclass": OTHER_TWO, "age": MEASURED, "rich": TWO}, "rich", "weak"),
        ({"label": [f"p{n}" for n in ROWS], "a": MEASURED, "sick": TWO}, "sick", "weak"),
        ({"a": MEASURED, "target": TWO, "target_name": WORDS}, "target_name", "likely"),
        ({"species": HUES, "a": MEASURED, "year": 2007 + ROWS // 4}, "species", "likely"),
        ({"a": MEASURED, "sick": TWO, "Notes": HUES, "train": OTHER_TWO, "ID": ROWS}, "sick", "weak"),
        ({"a": MEASURED, "bought": TWO, "port_n": OTHER_TWO, "port_s": 1 - OTHER_TWO}, "bought", "weak"),
        ({"a": MEASURED, "genre_id": THREE}, "genre_id", "weak"),
        ({"sex": WORDS, "a": THREE, "target": MEASURED}, "target", "likely"),
    ],
)
def test_the_best_candidate(columns, label, confidence):
    table = table_of(columns)
    best = guess_label(table, "classify")
    assert (table.names[best.column], best.confidence) == (label, confidence)


@pytest.mark.parametrize(("first", "label"), [("y", 0), ("target", 0), ("class", 2), ("size", 2)])
def test_the_target_of_a_regression(first, label):
    values = THREE if first == "class" else MEASURED
    assert guess_label(table_of({first: values, "a": TWO, "b": ROWS / 4}), "regress").column == label


def test_the_ranking_goes_on_past_the_best():
    table = table_of({"species": HUES, "a": MEASURED, "sex": OTHER_TWO, "year": 2007 + ROWS // 4})
    assert [[each.column for each in group] for group in ranked_labels(table, "classify")] == [[0], [3], [2]]


@pytest.mark.parametrize(
    "columns",
    [
        {"label": TWO, "a": MEASURED, "target": OTHER_TWO},
        {"Survived": TWO, "a": MEASURED, "male": OTHER_TWO},
        {"Category": TWO, "a": MEASURED, "male": OTHER_TWO},
        {"output": TWO, "a": MEASURED, "male": OTHER_TWO},
        {"target": MEASURED, "a": THREE, "male": OTHER_TWO},
    ],
)
def test_an_unclear_label_is_asked_for(columns, tmp_path, capsys):
    first, _, last = columns
    with pytest.raises(UnclearLabelError):
        guess_choices(table_of(columns))
    summary, data = preview(table_of(columns), ImportOptions())
    assert (summary.label_candidates, data) == ((0, 2), None)
    path = tmp_path / "data.csv"
    path.write_text(text_of(columns), "utf-8")
    assert main(["fit", str(path)]) == 2
    message = capsys.readouterr().err
    assert all(word in message for word in (f"“{first}”", f"“{last}”", "--label"))
    assert main(["fit", str(path), "--label", last]) == 0


LEFT_OUT = [
    *((name, SHUFFLED, "row numbers") for name in ("index", "Obs.", "RowNumber", "S.No", "№", "level_0", "Lfd. Nr.")),
    *((name, ROWS + 1, "row numbers") for name in ("X", "X.1", "...1", "Number", "trial")),
    *((name, 7000 + SHUFFLED, "an identifier") for name in ("patientid", "movieid", "Customer No", "Kundennummer")),
    ("Sample", 101 + ROWS, "row numbers"),
    ("when", 20240310 + ROWS, "dates"),
    ("stamp", 20240310120000 + ROWS, "dates"),
    ("Bestelldatum", 10032024 + ROWS * 10**6, "dates"),
    ("month", 202401 + ROWS, "dates"),
    ("taken", [f"2024-03-0{n + 1}" for n in THREE], "dates"),
    ("created_at", 1_700_000_000_000 + SHUFFLED, "timestamps"),
    ("logged", 1_700_000_000 + ROWS, "timestamps"),
    ("Timestamp", ROWS / 10, "timestamps"),
    *((name, OTHER_TWO, "marks training and test rows") for name in ("is_train", "split", "fold", "test_set")),
    ("train", OTHER_TWO > 0, "marks training and test rows"),
    ("part", np.array(["Train", "Test"])[OTHER_TWO], "marks training and test rows"),
    ("is_oak", TWO, "repeats the label"),
    ("kind_code", 2 - TWO, "repeats the label"),
    ("tree", np.array(["Fraxinus", "Quercus"])[TWO], "repeats the label"),
    ("Comments", HUES, "remarks"),
    ("hue", HUES, "text"),
]


@pytest.mark.parametrize(("name", "values", "reason"), LEFT_OUT)
def test_a_column_is_left_out_with_its_reason_and_can_be_brought_back(name, values, reason):
    text = text_of({name: values, "a": MEASURED, "kind": WORDS})
    result = imported(text)
    assert result.data.feature_names == ("a",)
    assert any(f"“{name}” ({reason})" in note for note in result.notes)
    assert imported(text, features=(0, 1)).data.feature_names[0].startswith(name)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        *((name, ROWS + 1) for name in ("hours", "x", "day", "dose", "n", "time")),
        *((name, 40 + SHUFFLED) for name in ("humid", "amountpaid", "bid", "lipid", "uric acid", "heat index", "X")),
        *((name, 90 + SHUFFLED) for name in ("Chlorid", "Triglycerid", "resid")),
        ("timestamp_diff", MEASURED),
        ("index", MEASURED),
        ("number", THREE),
        ("row", THREE),
        ("test", OTHER_TWO),
        ("training", OTHER_TWO),
        ("split", MEASURED),
        ("fold change", MEASURED),
        ("date", 2013 + ROWS / 12),
        ("sales to date", 20_000 + SHUFFLED),
        ("revenue", 1_700_000_000 + SHUFFLED),
        ("population", 20_245_310 + SHUFFLED),
        ("x1", TWO),
        ("kind of soil", THREE),
    ],
)
def test_an_honest_feature_stays(name, values):
    assert not unused_columns(table_of({name: values, "a": MEASURED, "kind": WORDS}), 2)


def test_x_stays_beside_y_and_so_does_the_only_feature():
    assert not unused_columns(table_of({"X": ROWS + 1, "Y": MEASURED, "kind": WORDS}), 2)
    assert not unused_columns(table_of({"date": 20240310 + ROWS, "sales": MEASURED}), 1)


def test_in_a_few_rows_only_its_name_gives_the_labels_code_away():
    table = read_text("is_spam,long,kind\n0,0,ham\n0,0,ham\n1,1,spam\n1,1,spam\n")
    assert unused_columns(table, 2) == {0: "repeats the label"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["X", "Number", "date", "time"])
def test_the_rules_do_not_compute_with_infinite_values(name):
    assert not unused_columns(table_of({"a": MEASURED, name: ["inf"] * 12, "kind": WORDS}), 2)


def test_the_indicators_of_a_label_are_left_out():
    table = table_of({"a": MEASURED, "hue_red": THREE == 0, "hue_blue": 1 * (THREE == 2), "hue": HUES})
    assert unused_columns(table, 3).keys() == {1, 2}


@pytest.mark.parametrize(
    ("header", "first", "reason"),
    [
        ("", lambda n: n + 1, "row numbers"),
        ("", lambda n: 840_001 + 37 * n, "an identifier"),
        ("", lambda n: 840_001 + 37 * (n * 31 % 60), None),
        ("", lambda n: 840_000 + 500 * n, None),
        ("Tier,a,y\n", lambda n: n + 1, "row numbers"),
        ("week,a,y\n", lambda n: n + 1, None),
    ],
)
def test_a_long_first_column_is_judged_by_its_values(header, first, reason):
    table = read_text(header + "".join(f"{first(n)},{n % 7}.5,{n % 2}\n" for n in range(60)))
    assert unused_columns(table, 2).get(0) == reason


def test_a_table_with_no_numbers_uses_its_categories():
    columns = {"id": ROWS, "name": [f"p{n}" for n in ROWS], "hue": HUES, "windy": OTHER_TWO > 0, "play": WORDS}
    assert imported(text_of(columns)).data.feature_names == ("hue=blue", "hue=green", "hue=red", "windy")
