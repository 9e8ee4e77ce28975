"""Names for the features, from a second file."""

from dataclasses import replace

import pytest

from svmstudio.core.errors import DataError
from svmstudio.files.readers.names_file import named_from_file, titles_in
from tests.files.readers.samples import imported

TABLE = imported("1,5,2,0\n3,1,4,1\n2,2,7,0\n").data
LIBSVM = imported("1 1:1 3:2\n0 2:1\n").data
NAMES = ("free", "2 for 1", "naïve")


def shown(text, data=TABLE):
    return tuple(replace(data, titles=titles_in(text, data)).shown_names)


@pytest.mark.parametrize(
    "text",
    [
        "free\n2 for 1\nnaïve",
        "\ufeff free \r\n\r\n2 for 1\r\nnaïve\r\n\r\n",
        "1\tfree\n2\t2 for 1\n3\tnaïve\n",
        "0 free\n1 2 for 1\n2 naïve\n",
        "3: naïve\n1: free\n2: 2 for 1\n",
        "1. free\n2. 2 for 1\n3. naïve\n",
        ",0\n0,free\n1,2 for 1\n2,naïve\n",
        '"","x"\n"1","free"\n"2","2 for 1"\n"3","naïve"\n',
        "word\nfree\n2 for 1\nnaïve\n",
        "free\n2 for 1\nnaïve\nspam\n",
        "free,2 for 1,naïve\n",
        "['free', '2 for 1', 'naïve']",
    ],
)
def test_the_usual_ways_to_list_names_agree(text):
    assert shown(text) == NAMES


def test_numbers_that_are_part_of_the_names_stay():
    assert shown("3 month\n6 month\n12 month\n") == ("3 month", "6 month", "12 month")
    assert shown("1\n2\n000\n") == ("1", "2", "000")


def test_some_features_may_be_left_unnamed_and_repeated_names_are_told_apart():
    assert shown("1\ta\n3\tc\n") == shown("a\n\nc\n") == ("a", "x2", "c")
    assert shown("a\nb\na\n") == ("a", "b", "a (3)")


def test_the_names_go_with_the_files_columns_whichever_are_chosen():
    assert shown("a\nb\nc\n", imported("1,5,2,0\n3,1,4,1\n", features=(2, 0)).data) == ("c", "a")
    colours = imported("1,red,0\n3,blue,1\n2,red,1\n", label=2, features=(0, 1)).data
    assert shown("1\tsize\n2\thue\n", colours) == ("size", "hue=blue", "hue=red")


def test_a_libsvm_file_may_stop_short_of_the_names():
    assert shown("a\nb\nc\nd\ne\n", LIBSVM) == shown("1 a\n2 b\n3 c\n4 d\n", LIBSVM) == ("a", "b", "c")
    assert titles_in("a\nb\nc\nd\ne\n", LIBSVM).shown_for(("x1", "x5")) == ("a", "e")
    assert shown("a\nb\nc\nd\ne\nf\n", imported("1 0:1 2:2\n0 1:1\n").data) == ("a", "b", "c")


@pytest.mark.parametrize(
    ("text", "data", "words"),
    [
        ("a\nb\n", TABLE, "2 names, but the data has 3 features"),
        ("a\nb\nc\nd\ne\n", TABLE, "5 names, but"),
        ("1\ta\n9\tb\n", TABLE, "go up to 9"),
        ("1\ta\n1\tb\n2\tc\n", TABLE, "on an earlier line too"),
        (" \n", TABLE, "no names"),
        ("0 a\n1 b\n2 c\n3 d\n4 e\n", LIBSVM, "not clear which name is whose"),
        ("0 a\n1 b\n2 c\n3 d\n", LIBSVM, "not clear which name is whose"),
    ],
)
def test_names_that_do_not_fit_are_refused(text, data, words):
    with pytest.raises(DataError, match=words):
        titles_in(text, data)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_is_decoded_and_named_in_a_refusal(encoding, tmp_path):
    path = tmp_path / "words.txt"
    with pytest.raises(DataError, match=r"^words\.txt: "):
        named_from_file(TABLE, path)
    path.write_text("\n".join(NAMES), encoding)
    assert named_from_file(TABLE, path).shown_names == NAMES
