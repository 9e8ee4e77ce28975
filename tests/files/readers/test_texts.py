"""Texts from tables, ARFF files, lines and folders, for training, for testing and to predict."""

import csv
import io
import unicodedata

import numpy as np
import pytest

from svmstudio.core.errors import DataError
from svmstudio.core.tuning.splits import holding_out
from svmstudio.core.vocabulary import texts_of
from svmstudio.files.readers.building import build_dataset
from svmstudio.files.readers.choices import guess_choices
from svmstudio.files.readers.matching import read_matching
from svmstudio.files.readers.matching_labels import NoLabelsError
from svmstudio.files.readers.pasted_rows import fitting_rows, joined
from svmstudio.files.readers.preparing import prepared_project
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_content, read_table, read_text
from svmstudio.files.readers.restored_table import restored_table
from svmstudio.files.readers.table import ReadOptions
from svmstudio.files.writers.points import write_points_csv
from tests.files.readers.samples import mat
from tests.texts import REVIEWS, TOPICS, tabbed, text_data, text_project

TEXTS = [text for _, text in REVIEWS]
LONG_ROWS = [(label, f'{text}.\n\n"Yes," she said, 1,200, 7,\n# twice\n') for label, text in REVIEWS]


def table_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def arff(rows):
    escapes = str.maketrans({"'": "\\'", "\n": "\\n", '"': '\\"'})
    body = "".join(f"'{text.translate(escapes)}',{label}\n" for label, text in rows)
    return f"@relation r\n@attribute Text string\n@attribute class-att {{bad,good}}\n@data\n{body}"


def numbered(rows, **dialect):
    return table_text([("id", "review", "label"), *((k, *row[::-1]) for k, row in enumerate(rows))], **dialect)


LAYOUTS = {
    "numbered": numbered,
    "semicolons": lambda rows: numbered(rows, delimiter=";"),
    "quoted tabs": lambda rows: numbered(rows, delimiter="\t", quoting=csv.QUOTE_ALL),
    "no header": table_text,
    "no header, with tabs": lambda rows: table_text(rows, delimiter="\t"),
    "no header, with the label last": lambda rows: table_text(row[::-1] for row in rows),
    "odd names": lambda rows: table_text([("v1", "v2", "", ""), *((*row, "", "") for row in rows)]),
    "a long heading": lambda rows: table_text([("Sentiment", "What the guest wrote"), *rows]),
    "pandas": lambda rows: table_text([("", "comment", "y"), *((k, *row[::-1]) for k, row in enumerate(rows))]),
    "a title too": lambda rows: table_text(
        [("title", "body", "label"), *((f"On my visit {k}", *row[::-1]) for k, row in enumerate(rows))]
    ),
    "ARFF": arff,
}
TEXT_SEEDS = [
    tabbed(),
    "\n".join(TEXTS),
    *(layout(rows) for layout in LAYOUTS.values() for rows in (REVIEWS, LONG_ROWS)),
]


def imported(table, **choices):
    return build_dataset(table, guess_choices(table, **choices))


def labelled_texts(data):
    return [(data.class_names[y], text) for y, text in zip(data.y, texts_of(data), strict=True)]


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def class_files(rows=REVIEWS, before=""):
    return {f"{before}{label}/{number}.txt": text for number, (label, text) in enumerate(rows, 7)}


@pytest.mark.parametrize("rows", [REVIEWS, LONG_ROWS], ids=["lines", "paragraphs"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_texts_as_they_were_written(layout, rows):
    data = imported(read_text(LAYOUTS[layout](rows))).data
    assert labelled_texts(data) == [(label, text.strip()) for label, text in rows]


@pytest.mark.parametrize(
    "text",
    ['"Never again, said my aunt', '"Never" again, said "she"', "a tab\tin the middle", "Total", "Ok", ":)", "42"],
)
@pytest.mark.parametrize("place", [0, 3, 8])
def test_any_message_may_follow_its_label_and_a_tab(text, place):
    rows = [*REVIEWS[:place], ("bad", text), *REVIEWS[place:]]
    assert labelled_texts(imported(read_text(tabbed(rows))).data) == rows
    assert labelled_texts(imported(read_text(tabbed(row[::-1] for row in rows))).data) == rows


@pytest.mark.parametrize(
    "rows",
    [
        REVIEWS[:2],
        REVIEWS * 20,
        [("no", "bad film"), ("yes", "good film"), ("no", "dull plot"), ("yes", "great plot")],
        [("no", "one two three"), ("yes", "four five six"), ("no", "one five three")],
        [("no", "word " * 40_000 + "end"), *((label, text) for label, text in REVIEWS[:1]), ("yes", "a b cd")] * 2,
    ],
    ids=["two", "repeats", "phrases", "equal lengths", "long"],
)
def test_few_short_repeated_and_long_texts_are_all_read(rows):
    for text in (tabbed(rows), table_text(rows)):
        assert labelled_texts(imported(read_text(text)).data) == rows


def test_a_separate_accent_gives_the_same_word():
    assert "café" in imported(read_text(unicodedata.normalize("NFD", tabbed()))).data.feature_names


def test_a_quote_that_is_not_closed_is_refused_rather_than_swallowing_rows():
    with pytest.raises(DataError, match="Line 2 has a quotation mark"):
        read_text('label,text\nbad,"The soup was cold\ngood,The bread was warm\nbad,"Cold, cold chips"\n')


def test_prose_is_never_a_category():
    rows = [(k % 3, text, label) for k, (label, text) in enumerate(REVIEWS * 3)]
    table = read_text(table_text([("stars", "review", "label"), *rows]))
    summary, data = preview(table, ImportOptions())
    assert (data.feature_names, summary.categories, summary.details[1]) == (("stars",), (), "prose")
    assert "only feature" in summary.notes[-1]
    assert "is prose" in preview(table, ImportOptions(features=(0, 1)))[0].problem
    assert "soup" in preview(table, ImportOptions(features=(1,)))[1].feature_names


def test_the_answers_of_a_questionnaire_stay_categories():
    rows = [(("I use it every day", "I have never used it")[k % 2], "ab"[k % 3 > 0]) for k in range(12)]
    assert imported(read_text(table_text([("use", "label"), *rows]))).data.p == 2


def test_a_blank_text_is_a_missing_value():
    table = read_text(numbered([*REVIEWS, ("bad", "")]))
    assert len(imported(table).skipped) == 1
    assert not imported(table, missing="fill").data.point(-1).any()


def test_a_word_may_be_spelled_like_a_column():
    data = imported(read_text(numbered([*REVIEWS, ("bad", "my review has a label and an id")]))).data
    assert [column.name for column in data.source.columns] == ["id", "review", "label"]


@pytest.mark.parametrize("before", ["", "reviews/"])
def test_a_folder_for_each_class(tmp_path, before):
    strays = {
        ".DS_Store": b"\0\1",
        "bad/Thumbs.db": b"\0",
        "bad/scan.pdf": "%PDF",
        "good/raw": b"\0\1\2",
        "README": "Hi",
    }
    files = class_files(before=before) | {before + name: content for name, content in strays.items()}
    files[f"{before}good/8.txt"] = TEXTS[1].encode("cp1252")
    files[f"{before}bad/9.txt"] = TEXTS[2].encode("utf-16")
    table = read_table(write_folder(tmp_path, files))
    assert labelled_texts(imported(table).data) == sorted(REVIEWS, key=lambda row: row[0])
    assert all(name in " ".join(table.notes) for name in ("bad/scan.pdf", "good/raw", "README"))
    assert "café" in table.encoding_doubt


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no files of plain text"),
        ({"a/1.png": b"\x89PNG", "b/2.png": b"\x89PNG"}, "no files of plain text"),
        ({"1.txt": TEXTS[0], "2.txt": TEXTS[1]}, "a folder for each class"),
        (class_files(before="train/") | class_files(before="test/"), "a split, not classes"),
        ({"a.csv": "x,y\n1,2", "b.csv": "x,y\n1,2"}, "folder of tables"),
        (class_files() | {"bad/odd.txt": b"caf\x81 au lait"}, "bad/odd.txt: It is not text"),
    ],
)
def test_a_folder_that_gives_no_classes_is_refused(tmp_path, files, cause):
    with pytest.raises(DataError, match=cause):
        imported(read_table(write_folder(tmp_path, files)))


def test_a_link_that_leads_in_a_circle_is_not_followed(tmp_path):
    (write_folder(tmp_path, class_files()) / "bad" / "again").symlink_to(tmp_path)
    assert len(read_table(tmp_path)) == len(REVIEWS)


def test_lone_texts_take_their_labels_from_a_second_file_or_need_none(tmp_path):
    write_folder(tmp_path, {"texts": "\n".join(TEXTS), "labels": "\n".join(label for label, _ in REVIEWS)})
    table = read_table(tmp_path / "texts", ReadOptions(labels=tmp_path / "labels"))
    assert labelled_texts(imported(table).data) == REVIEWS
    assert texts_of(preview(read_table(tmp_path / "texts"), ImportOptions())[1]) == TEXTS


@pytest.mark.parametrize("layout", [*LAYOUTS, "folder"])
def test_a_test_set_may_have_any_layout(tmp_path, layout):
    project = text_project()
    rows = [("bad", "Cold soup, and a zebra for a cook"), ("good", "Warm bread at the end of the day")]
    files = class_files(rows, "new/") if layout == "folder" else {"new": LAYOUTS[layout](rows)}
    matched = read_matching(write_folder(tmp_path, files) / "new", project.data, labelled=True)
    data = matched.added_to(project, "new").data
    assert labelled_texts(data) == REVIEWS + rows
    assert data.feature_names == project.data.feature_names
    np.testing.assert_array_equal(data.points(data.test), matched.x.toarray())


@pytest.mark.parametrize(
    "texts",
    [
        ["cold soup"],
        ["soup"],
        ["Hello, the soup was cold"],
        ["Hi, all", "Sorry, the soup was very cold", "Well, the bread was quite warm"],
        ["cold soup", "warm bread", "rude cook"],
        ['"Cold soup, said the cook', "#1 for warm bread", "warm bread", "warm bread"],
    ],
)
@pytest.mark.parametrize("header", ["", "text\n", "Message\n"])
def test_each_line_of_a_plain_file_is_a_text_to_predict(tmp_path, texts, header):
    data = text_data(weighting="counts")
    path = write_folder(tmp_path, {"new": header + "\n".join(texts)}) / "new"
    expected = [[text.lower().count(word) for word in ("soup", "bread")] for text in texts]
    x = read_matching(path, data, labelled=False).x.toarray()
    assert x[:, [data.feature_names.index(word) for word in ("soup", "bread")]].tolist() == expected
    with pytest.raises(NoLabelsError):
        read_matching(path, data, labelled=True)


def test_a_broken_table_is_not_taken_for_lines_to_predict(tmp_path):
    path = write_folder(tmp_path, {"new": "id,text\n1,Cold soup again\n2,Warm bread, at last\n3,A rude cook"}) / "new"
    with pytest.raises(DataError, match=r"Line 3 has .* quotes"):
        read_matching(path, text_data(), labelled=False)


def test_pasted_texts_bring_their_words():
    project = text_project()
    rows = fitting_rows(read_text("good\tA zebra served the soup\nbad\tThe cook was a yak"), project.data, 0)
    assert {"zebra", "yak"} < set(joined(project, rows).data.feature_names)


def test_preparing_again_keeps_the_texts_and_the_choice_of_words():
    project = text_project(has_pairs=True, weighting="counts")
    project = project.with_new_split(holding_out(project.data, 0.25, 0))
    restored = restored_table(project.data)
    data = prepared_project(project, restored, restored.options).project.data
    assert (data.bag, labelled_texts(data)) == (project.data.bag, REVIEWS)


def test_saved_points_are_the_texts(tmp_path):
    project = text_project()
    data = project.with_new_split(holding_out(project.data, 0.25, 0)).data
    write_points_csv(tmp_path / "texts.csv", data)
    again = imported(read_table(tmp_path / "texts.csv")).data
    assert (labelled_texts(again), again.bag) == (REVIEWS, data.bag)


@pytest.mark.parametrize("line", ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}", "{2}\t{0}\t{1}"])
def test_of_two_unnamed_columns_of_classes_beside_texts_neither_is_taken_as_the_label(line):
    sources = ["web", "web", "post"] * len(REVIEWS)
    lines = (line.format(label, source, text) for (label, text), source in zip(REVIEWS, sources, strict=False))
    with pytest.raises(DataError, match="not clear which column is the label"):
        guess_choices(read_text("\n".join(lines)))


@pytest.mark.parametrize("header", ["", "index\tlabel\ttext\n", "row\tlabel\ttext\n"])
def test_row_numbers_beside_texts_are_not_the_feature(header):
    lines = (f"{number}\t{label}\t{text}\n" for number, (label, text) in enumerate(REVIEWS + TOPICS, 1))
    choices = guess_choices(read_text(header + "".join(lines)))
    assert (choices.label, choices.features) == (1, (2,))


@pytest.mark.parametrize("labels", [np.arange(6) % 2, np.array(["ham", "spam"] * 3, dtype=object)])
def test_the_texts_of_a_matlab_file_are_read_whole(labels):
    texts = [f"{'it was one of the days that we all like ' * 8}and its last word is word{n}" for n in range(6)]
    data = imported(read_content(mat(text=np.array(texts, dtype=object), label=labels))).data
    assert list(texts_of(data)) == texts


@pytest.mark.parametrize("form", ["Subject:\t{0}\nFrom:\tAnn\n\n\t{0}", "\t{0}\n\t{0}", "{0}\t{0}", "{0} | {0}"])
@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("copies", [1, 30])
def test_a_delimiter_that_occurs_only_within_quoted_texts_splits_nothing(form, delimiter, copies):
    rows = [(label, form.format(text)) for label, text in REVIEWS * copies]
    lines = [delimiter.join([label, '"{}"'.format(text.replace('"', '""'))]) for label, text in rows]
    read = labelled_texts(imported(read_text("\n".join(lines))).data)
    assert [(label, text.strip()) for label, text in read] == [(label, text.strip()) for label, text in rows]


@pytest.mark.parametrize("mark", ";|")
def test_a_mark_in_the_first_text_does_not_split_a_file_whose_texts_have_several_lines(mark):
    lines = [
        f"see you at the station{mark} I will be late,ham",
        '"you have won a prize\ncall us to claim it",spam',
        '"are we still on for lunch\nor is it too late",ham',
        "free tickets for all who reply today,spam",
    ]
    table = read_text("\n".join(lines))
    assert table.columns[1].texts() == ["ham", "spam", "ham", "spam"]
