import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.vocabulary import texts_of
from svmstudio.files.readers.pasted_rows import fitting_rows, joined
from svmstudio.files.readers.preview import ImportOptions, preview
from svmstudio.files.readers.reading import read_text
from svmstudio.files.readers.restored_table import restored_table
from svmstudio.project.project import Project
from tests.texts import text_project

SIGNS = Dataset.of([[0, 0], [1, 1]], [0, 1])
PETS = Dataset.of([[0, 0], [1, 1]], [0, 1], ("Tail length", "mass"), target_name="kind", class_names=("cat", "dog"))
CODES = Dataset.of([[0, 0], [1, 1]], [0, 1], class_names=("1", "2"))
LINE = Dataset.of([[0], [1]], [0.5, 1.5], task="regress")


@pytest.mark.parametrize(
    ("data", "text", "expected"),
    [
        (SIGNS, "3\t4\t-1\r\n5\t6\t1\r\n", [[3, 4, 0], [5, 6, 1]]),
        (SIGNS, "3\t4\t-1", [[3, 4, 0]]),
        (SIGNS, "1\t2\t1", [[1, 2, 1]]),
        (SIGNS, "0\t1\t0\n2\t2\t1", [[0, 1, 0], [2, 2, 1]]),
        (SIGNS, "3,5\t4", [[3.5, 4, 1]]),
        (SIGNS, "3, 4", [[3, 4, 1]]),
        (SIGNS, "0 1", [[0, 1, 1]]),
        (SIGNS, "3\t-1\n4\t1", [[3, -1, 1], [4, 1, 1]]),
        (SIGNS, "a,b,class\n3,4,-1", [[3, 4, 0]]),
        (SIGNS, "x\ty\n3\t4", [[3, 4, 1]]),
        (SIGNS, "x2,x1\n3,4", [[4, 3, 1]]),
        (SIGNS, "-1 1:3 2:4\n+1 2:6", [[3, 4, 0], [0, 6, 1]]),
        (PETS, "3\t4\tcat", [[3, 4, 0]]),
        (PETS, "3\t4\tCat\n5\t6\tdog", [[3, 4, 0], [5, 6, 1]]),
        (PETS, "3\t4\t-1", [[3, 4, 0]]),
        (PETS, "id,kind,Mass,tail_length\n7,cat,4,3", [[3, 4, 0]]),
        (PETS, "mass,Tail length\n4,3", [[3, 4, 1]]),
        (CODES, "3,4,1\n5,6,2", [[3, 4, 0], [5, 6, 1]]),
        (LINE, "3\t4.5", [[3, 4.5]]),
        (Dataset.empty(), "3\t4\t-1", [[3, 4, 0]]),
        (SIGNS, "3,4,cat\n5,6,dog", None),
        (SIGNS, "3,4,1\n5,6,2\n1,1,0", None),
        (SIGNS, "3,4,5,1", None),
        (SIGNS, "3\n4", None),
        (SIGNS, "3,cat\n4,dog", None),
        (SIGNS, "+1 1:3 2:4\n-1 1:1\n-1 3:1", None),
        (PETS, "3,4,cat\n5,6,fox", None),
        (PETS, "height,mass,kind\n3,4,cat", None),
        (CODES, "3,4,1\n5,6,-1", None),
        (LINE, "3\n4", None),
    ],
)
def test_what_fits(data, text, expected):
    rows = fitting_rows(read_text(text), data, active_class=1)
    assert (rows and [[*x, y] for x, y in zip(rows.x.tolist(), rows.y.tolist(), strict=True)]) == expected


def test_a_new_category_gets_a_feature_and_a_missing_value_is_filled():
    table = read_text("mass,site,kind\n1,north,cat\n2,south,dog\n9,north,dog\n")
    _, data = preview(table, ImportOptions(label=2, features=(0, 1), missing="fill"))
    project = Project.opening(data).with_formulation(cost=7.0)
    rows = fitting_rows(read_text("mass,site,kind\n?,east,cat\n"), data, 1)
    project = joined(project, rows)
    last = dict(zip(project.data.feature_names, project.data.point(3), strict=True))
    assert last == {"mass": 2, "site=north": 0, "site=south": 0, "site=east": 1}
    assert (project.data.test.any(), project.settings.formulation.cost) == (False, 7)


def test_texts_that_are_pasted_without_a_class_keep_their_wording():
    project = text_project()
    texts = ["The soup was cold, and so was the fish", "Warm bread is good to eat"]
    project = joined(project, fitting_rows(read_text("\n".join(["text", *texts])), project.data, active_class=1))
    assert texts_of(project.data)[-2:] == texts
    restored = restored_table(project.data)
    assert preview(restored.table, restored.options)[1].y.tolist() == project.data.y.tolist()
