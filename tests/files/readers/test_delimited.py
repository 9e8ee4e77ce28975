"""A table as people really save it gives the points of the clean one, or a message that names the cause."""

import gzip

import pytest

from svmstudio.core.errors import DataError
from svmstudio.files.readers.table import ReadOptions
from tests.files.readers.samples import CSV, X, Y, imported

BODY = CSV.partition("\n")[2]
GERMAN = CSV.replace(",", ";").replace(".", ",")
TSV = CSV.replace(",", "\t")


def each_line(change, text=CSV):
    return "".join(change(number, line) + "\n" for number, line in enumerate(text.splitlines()))


WITH_HEADER = {
    "clean": CSV,
    "tabs": TSV,
    "semicolons and decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "spaces and decimal commas": GERMAN.replace(";", " "),
    "quoted decimal commas": each_line(lambda _, line: ",".join(f'"{c}"' for c in line.split(";")), GERMAN),
    "pipes": CSV.replace(",", "|"),
    "markdown": each_line(lambda n, line: f"| {line.replace(',', ' | ')} |" + ("\n|---|--:|---|" if n == 0 else "")),
    "aligned by spaces": each_line(lambda _, line: "{:>8}{:>10}{:>6}".format(*line.split(","))),
    "aligned by tabs": TSV.replace("\t3", "\t\t3").replace("a\t", "a\t\t\t"),
    "spaces after commas": CSV.replace(",", ", "),
    "tabs after commas": CSV.replace(",", ",\t"),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "UTF-16": TSV.encode("utf-16"),
    "UTF-16 without a mark": TSV.encode("utf-16-le"),
    "Windows line ends, doubled": CSV.replace("\n", "\r\r\n"),
    "old Mac line ends": CSV.replace("\n", "\r"),
    "gzip": gzip.compress(CSV.encode()),
    "true minus": CSV.replace("-", "−"),
    "title": "My data, second try\n\n" + CSV,
    "padded title": "My data,,\n,,\n" + CSV,
    "export details": "Exported:,2024\nRows,4\nBy,someone\n\n" + CSV,
    "title over spaces": "Results of the first and second runs\n" + CSV.replace(",", " "),
    "separator hint": "sep=;\n" + GERMAN,
    "comments": '# the 5" ones\n% by hand\n' + CSV.replace("4,", "# 9,9,no\n4,"),
    "many comments": "# note\n" * 500 + CSV,
    "NumPy's header": "# " + CSV,
    "NumPy's header over spaces": "# " + CSV.replace(",", " "),
    "code fence": f"```csv\n{CSV}```\n",
    "units": CSV.replace("\n", "\ncm,kg,-\n", 1),
    "bracketed units": CSV.replace("\n", "\n[apples],(pears),\n", 1),
    "dashes for units": CSV.replace("\n", "\n-,-,\n", 1),
    "group names": "Size,Size,Result\n" + CSV,
    "totals": CSV + "Total,1257.5,\n",
    "source": CSV + "\nSource: a survey\n",
    "empty rows": CSV.replace("\n", "\n,,\n\n"),
    "trailing separators": CSV.replace("\n", ",,\n"),
    "trailing separator in the header only": CSV.replace("\n", ",\n", 1),
    "trailing separators in the rows only": "a,b,kind\n" + BODY.replace("\n", ",\n"),
    "empty first column": each_line(lambda _, line: "," + line),
    "repeated header": CSV.replace("4,", "a,b,kind\n4,"),
    "pandas' index": each_line(lambda n, line: f"{n - 1 if n else ''},{line}"),
    "pandas' index, saved twice": each_line(lambda n, line: f"{n - 1 if n else 'Unnamed: 0'},{line}"),
    "R's write.table": each_line(lambda n, line: (f'"{n}" ' if n else "") + line.replace(",", " ")),
    "identifiers": each_line(lambda n, line: f"{n},{n},{line}" if n else f"User ID,PassengerId,{line}"),
    "dates and names": each_line(lambda n, line: f'0{n}.02.2024,"Doe,\n{n}",{line}' if n else f"when,who,{line}"),
    "a note beside the table": each_line(lambda n, line: line + (",,check this" if n == 2 else ",,")),
    "labels in mixed case": CSV.replace("3,yes", "3, YES "),
    "single quotes": CSV.replace("yes", "'yes'"),
    "thousands": CSV.replace("1250.5", '"1,250.5"'),
    "German thousands": GERMAN.replace("1250,5", "1.250,5"),
    "French thousands": GERMAN.replace("1250,5", "1\u202f250,5"),
    "Swiss thousands": CSV.replace("1250.5", "1'250.5"),
    "money": 'a,b,kind\n1.5,($2.00),no\n0.25,$3,yes\n4,"$1,250.50",no\n-0.75,$6,yes\n',
    "percentages": "a,b,kind\n150%,-2,no\n25%,3,yes\n400%,1250.5,no\n-75%,6,yes\n",
    "a unit in each cell": "a,b,kind\n1.5 cm,-2,no\n0.25 cm,3,yes\n4 cm,1250.5,no\n-0.75 cm,6,yes\n",
    "booleans": CSV.replace("yes", "TRUE").replace("no", "FALSE"),
    "fractions": "a,b,kind\n3/2,-2,no\n1/4,3,yes\n4,1250 1/2,no\n−¾,12/2,yes\n",
    "each line in quotes": each_line(lambda _, line: '"' + line.replace("yes", '""yes""') + '"'),
    "semicolons to end the rows": CSV.replace("yes", "+1").replace("no", "-1").replace("\n", ";\n"),
    "pandas' index, saved thrice": each_line(lambda n, line: (f"{n},{n}," if n else ",Unnamed: 0,") + line),
    "times of day": each_line(lambda n, line: f"1{n}:30,{line}" if n else f"time,{line}"),
    "dates as serial numbers": each_line(lambda n, line: f"4500{n},{line}" if n else f"Start date,{line}"),
    "slashes that make no fractions": each_line(
        lambda n, line: f"1{n}0/{n}0,{n}/2020,201{n}/1{n + 1},{n % 2}/1,{line}" if n else f"bp,month,term,gene,{line}"
    ),
    "Orange's prefixes": each_line(lambda n, line: f"{line},{n}" if n else "C#a,C#b,cD#kind,mC#spare"),
    "exponents": GERMAN.replace("1250,5", "1,2505E+03"),
}


@pytest.mark.parametrize("name", WITH_HEADER)
def test_an_untidy_table_gives_the_clean_points(name):
    result = imported(WITH_HEADER[name])
    assert (result.data.x.tolist(), result.data.targets.tolist()) == (X, Y)
    assert result.data.feature_names == ("a", "b")
    assert not len(result.skipped)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        BODY.replace(",", "  "),
        GERMAN.partition("\n")[2],
        "Trial 3\n" + BODY,
        "# made by hand today\n" + BODY,
        "# my points\n" + BODY.replace(",", " "),
        "# rows: 4\n# columns: 3\n" + BODY.replace(",", " "),
    ],
)
def test_the_first_row_is_kept_where_there_is_no_header(text):
    data = imported(text).data
    assert (data.x.tolist(), data.targets.tolist(), data.feature_names) == (X, Y, ("x1", "x2"))


@pytest.mark.parametrize("header", ["0,1,2", "0,1,label", "2019,2020,Region"])
def test_a_header_may_be_numbers(header):
    body = BODY if header[0] == "2" else BODY.replace("no", "0").replace("yes", "1")
    assert imported(f"{header}\n{body * 4}").data.x.tolist() == X * 4


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,class"])
def test_a_short_table_may_have_a_header_of_numbers(header):
    body = BODY.replace("no", "0").replace("yes", "1") if header[0] == "0" else BODY
    result = imported(f"{header}\n{body}")
    assert result.data.x.tolist() == X
    assert any("columns' names" in note for note in result.notes) == (header[0] == "0")


@pytest.mark.parametrize("text", ["0,1\n1,3\n2,5\n", "0,1\n1,0\n2,-1\n", "0,1,2\n1,1,3\n2,1,5\n"])
def test_a_short_regression_may_start_by_counting(text):
    assert len(imported(text, task="regress").data) == 3


@pytest.mark.parametrize("header", ["0,1,0", "0,1,2", "0,1,y"])
@pytest.mark.parametrize("row", ["{0}.5,1.{0},{1}\n", "6{0},12{0},{1}\n"])
def test_pandas_numbers_each_joined_frame_from_0(header, row):
    assert len(imported(header + "\n" + "".join(row.format(n, n % 2) for n in range(8))).data) == 8


def test_a_first_point_may_be_0_1_0():
    assert len(imported("0,1,0\n" + "".join(f"{n % 5},{n % 3},{n % 2}\n" for n in range(20))).data) == 21


def test_a_header_of_words_beats_a_row_of_rising_numbers():
    rows = "".join(f"{n}.5,{('red', 'blue')[n % 2]},{n % 7},{n}.25\n" for n in range(24))
    data = imported("a,hue,b,y\n-9.5,amber,5.5,9.5\n" + rows, task="regress").data
    assert (data.feature_names, len(data)) == (("a", "b"), 25)


@pytest.mark.parametrize("name", ["#2 pencil", "# of pens", "#ff0000", "% cotton", "#1"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_row_of_data_may_begin_with_a_comment_mark(name, separator):
    for names in ([name, "pen", "ink", name], [name.replace(" ", "")] * 4):
        text = each_line(lambda n, line, names=names: f"{['item', *names][n]},{line}").replace(",", separator)
        assert imported("# a remark, made in 2020\n" + text).data.x.tolist() == X


def test_a_row_that_was_commented_out_stays_out():
    assert len(imported("item,a,y\npen,1,0\n# pen,2,1\nink,3,1\n#ink 2,three,1\npen,4,0\n").data) == 3


@pytest.mark.parametrize(
    "levels",
    [
        ["1. Urban", "1. Urban", "2. Rural"],
        ["1 Urban", "1 Urban", "2 Rural"],
        ["0", "1", "2", "3+"],
        ["2", "3", "4", "5more"],
        ["<1", "1", "2", ">2"],
        ["< 1 year", "2 years", "3 years", "10+ years"],
    ],
)
def test_levels_that_start_with_numbers_are_categories(levels):
    text = "a,level,y\n" + "".join(f"{n}.5,{level},{n % 5 % 2}\n" for n, level in enumerate(levels * 3))
    assert set(imported(text, features=(1,)).data.feature_names) == {f"level={level}" for level in levels}


@pytest.mark.parametrize(("false", "true"), [("False", "True"), ("FALSCH", "WAHR"), ("f", "t"), ("ЛОЖЬ", "ИСТИНА")])
def test_false_and_true_are_0_and_1(false, true):
    text = f"a,flag,y\n1,{true},{true}\n2,{false},{true}\n3,{true},{false}\n"
    data = imported(text).data
    assert (data.x[:, 1].tolist(), data.class_names, data.targets.tolist()) == ([1, 0, 1], (false, true), [1, 1, -1])
    assert imported(text, positive=false).data.targets.tolist() == [-1, -1, 1]


def test_a_class_may_be_spelled_like_a_missing_value():
    assert imported(CSV.replace("yes", "Na")).data.class_names == ("Na", "no")
    assert imported(CSV.replace("yes", "NA"), ReadOptions(classes=("NA",)), positive="NA").data.targets.tolist() == Y


def test_row_names_are_known_by_a_short_header_that_ends_with_the_label():
    assert imported('"a" "b" "y"\n"7" 1.5 2 0\n"3" 3.5 4 1\n').data.x.tolist() == [[1.5, 2], [3.5, 4]]
    assert imported("x y\n7 2 0\n3 4 1\n").data.x.tolist() == [[7, 2], [3, 4]]


def test_a_last_row_with_a_known_class_is_no_total():
    assert len(imported("firm,a,kind\nShell,1,oil\nEDF,3,power\nTotal,8,oil\n").data) == 3


def test_numbers_that_might_be_dates_stay_features_with_a_remark():
    result = imported("Day,per day,y\n45001,45001,0\n45020,45020,1\n")
    assert result.data.feature_names == ("per day",)
    assert any("serial numbers" in note for note in result.notes)


def test_a_blank_above_row_numbers_marks_a_header():
    assert len(imported(",0,1,y\n0,5,6,y\n1,7,8,n\n2,5,5,y\n").data) == 3
    assert len(imported("x,y\n5,y\n7,n\n5,y\n").data) == 3


def test_a_table_of_words_with_row_names_keeps_its_first_row():
    assert len(imported(",kind\nV1,a\nV2,b\nV3,c\n", features=(0,), positive="a").data) == 3


def test_a_header_that_only_forgets_the_label_does_not_shift():
    result = imported("a,b\n1,2,0\n3,4,1\n7,1,1\n")
    assert result.data.x.tolist() == [[1, 2], [3, 4], [7, 1]]
    assert "no name for the last column" in result.notes[0]


def test_rows_whose_numbers_are_all_missing_are_not_taken_for_titles():
    for missing in ("", "NA"):
        early = "".join(f"name {n},{missing},{missing}\n" for n in range(5))
        result = imported("who,a,y\n" + early + "".join(f"other {n},{n},{n % 2}\n" for n in range(20)))
        assert (result.data.feature_names, len(result.skipped)) == (("a",), 5)


def test_a_stray_number_does_not_change_a_table_of_words():
    rows = "".join(f"item {n},{'1984' if n == 30 else f'title {n}'},{'ab'[n % 2]}\n" for n in range(40))
    assert len(imported("item,title,kind\n" + rows, features=(1,)).data) == 40


def test_a_first_row_that_merely_counts_up_is_data():
    assert len(imported("0,1,2\n" + "3,1,1\n2,5,2\n" * 8).data) == 17


def test_names_of_two_words_survive_alignment():
    data = imported(
        "petal length   petal width   kind\n1.5   2   Class A\n3   4   Class B\n5 6 x\n7 8 x\n9 1 x\n", positive="x"
    ).data
    assert data.feature_names == ("petal length", "petal width")


def test_a_table_of_words_has_a_header_only_if_its_words_are_new():
    body = "red,big,yes\nblue,big,no\nred,small,no\nblue,small,yes\n"
    assert len(imported(body, features=(0,)).data) == len(imported("hue,size,ok\n" + body, features=(0,)).data) == 4


@pytest.mark.parametrize("missing", ["", "?", "NA", "n/a", "NaN", "#N/A", "null", "-", ".", "None", " ? "])
def test_a_missing_value_skips_and_counts_its_row(missing):
    for text in (CSV + f"7,{missing},no\n", f"7,{missing},no\n" + BODY):
        result = imported(text)
        assert (result.data.x.tolist(), len(result.skipped)) == (X, 1)


def test_dashes_and_none_are_classes_among_words():
    assert imported(CSV.replace("no", "+").replace("yes", "-")).data.class_names == ("-", "+")
    assert imported(CSV.replace("no", "None")).data.class_names == ("None", "yes")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CSV.replace("0.25", "0.2.5"), "Line 3, column “a”: “0.2.5”"),
        (CSV.replace("1.5", "l.5"), "Line 2, column “a”: “l.5”"),
        (BODY.replace("1.5", "abc"), "Line 1, column “x1”: “abc”"),
        (CSV.replace("-0.75", "oops"), "Line 5, column “a”: “oops”"),
        (CSV.replace("0.25", "#DIV/0!"), "Line 3.*#DIV/0!"),
        (CSV.replace("0.25", "2_5"), "Line 3.*2_5"),
        (CSV.replace("0.25", "25%"), "Line 3.*25%"),
        (CSV.replace("0.25", "-inf"), "Line 3.*infinite"),
        (CSV.replace("0.25", "1e200"), "Line 3.*limit"),
        ("a,b,y\n" + "1,2.5-,0\n1,3.5-,1\n1,4.5-,0\n2,3,1\n" * 3, "Line 2.*2.5-"),
        ("a,b,y\n" + "".join(f"1,{n},0\n2,n.d.,1\n" for n in range(20)), "Line 3.*n.d."),
        (CSV.replace("0.25", "0,25"), "Line 3 has 4 cells"),
        (CSV.replace("\n", ",\n").replace("0.25", "0,25"), "Line 3 has 5 cells"),
        (CSV.replace("0.25,3", "0.25 3"), "Line 3 has 2 cells"),
        (BODY.replace("1.5,-2,no", "1.5;-2;no"), "Line 1 has 1 cell"),
        (CSV + "7;8;no", "Line 6 has 1 cell"),
        ("a,b,y\n1,2.5-,0\n3,3.5-,1\n", "Line 2.*2.5-"),
        ("[1, 2, 1],\n[3, 4, -1]\n", "Line 1.*\\[1"),
        ("(1,2,3),1\n(3,4,5),-1\n", "Line 1.*\\(1"),
        (CSV + "7", "Line 6 has 1 cell"),
        (CSV.replace("3,yes", '3,"yes'), "Line 3 has a quotation mark"),
        (CSV.replace("3,yes", "3,yse"), "“yse” \\(only in line 3\\)"),
        ("a\tb\ty\n1,234\t1\t0\n5,678\t2\t1\n", "Line 2.*could be 1234 or 1.234"),
        ("a;b;y\n19.000;1;0\n950;2;1\n", "Line 2.*could be 19 or 19000"),
        ("", "empty"),
        ("\n \n# nothing\n", "empty"),
        ("a,b,y\n", "no rows"),
        ("a\n1\n2\n", "only one column"),
        ('{"a": [1, 2]}', "JSON"),
        (b"\x81\x8d\x8f,1\n\x90,2\n", "encoding"),
    ],
)
def test_a_typo_or_an_ambiguity_is_named(text, words):
    with pytest.raises(DataError, match=words):
        imported(text)


def test_a_typo_in_a_column_that_is_not_used_does_no_harm():
    assert imported(CSV.replace("0.25", "0.2.5"), features=(1,)).data.p == 1


def test_a_column_of_codes_is_text_and_says_why():
    codes = ["113", "A/5 21", "PC 175", "371", "STON 3", "W 6", "240", "C 2"]
    result = imported("ticket,a,y\n" + "".join(f"{code},{n},{n % 2}\n" for n, code in enumerate(codes)))
    assert result.data.feature_names == ("a",)
    assert any("“A/5 21”" in note for note in result.notes)


def test_the_decimal_mark_is_taken_from_the_user_or_from_the_other_columns():
    ambiguous = "a;b;y\n19.000;1;0\n950;2;1\n"
    assert imported(ambiguous, ReadOptions(decimal=",")).data.x[0, 0] == 19000
    assert imported(ambiguous, ReadOptions(decimal=".")).data.x[0, 0] == 19
    assert imported(ambiguous.replace(";2;", ";2,5;")).data.x[0, 0] == 19000
    assert imported('a,b,y\n"19,000",1,0\n950,2,1\n').data.x[0, 0] == 19000


def test_encodings():
    names = CSV.replace("a,b", "Größe,Höhe")
    assert imported(names.encode("cp1252")).data.feature_names == ("Größe", "Höhe")
    russian = CSV.replace("a,b", "рост,вес").encode("cp1251")
    assert imported(russian, ReadOptions(encoding="cp1251")).data.feature_names == ("рост", "вес")
    with pytest.raises(DataError, match="nonsense"):
        imported(CSV, ReadOptions(encoding="nonsense"))


def test_a_true_minus_among_words_is_not_taken_for_another_encoding():
    rows = "".join(f"{100 + n},2024-03-{n + 1:02},north,−{n}.748,{('healthy', 'sick')[n % 2]}\n" for n in range(16))
    assert imported("Sample ID,Taken,Site,Offset,Kind\n" + rows).data.x[1, 0] == -1.748


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["é", "€", "µm", "T (°C)", "–x"])
def test_a_tiny_file_keeps_its_one_accent(name, encoding):
    assert imported(f"{name},y\n1,0\n3,1\n".encode(encoding)).data.feature_names == (name,)


def test_what_was_passed_over_is_listed():
    notes = imported("My data\n" + CSV + "Total,1257.5,\n").notes
    assert "line 1 “My data”, line 7 “Total | 1257.5”" in notes[0]
