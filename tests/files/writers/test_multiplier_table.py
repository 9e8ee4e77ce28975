import csv
import shutil
import subprocess
from dataclasses import replace

import pytest

from svmstudio.core.dataset import Dataset
from svmstudio.core.fitting import fit
from svmstudio.core.formulations.c_svc import CSVC
from svmstudio.core.formulations.epsilon_svr import EpsilonSVR
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.settings import Settings
from svmstudio.files.writers.multiplier_table import write_table_csv, write_table_latex
from svmstudio.project.project import Project
from svmstudio.project.samples import SAMPLES

# The two nearest points are 2 apart, so each has μ = ½ and f = x₁.
POINTS = Dataset.of([[-1, 0], [1, 0], [3, 1]], [0, 1, 1], ("=a", "50% \\b_")).adding([-0.5, 0], 1, test=True)
HARD = Project(POINTS, Settings(Linear(), CSVC(hard_margin=True)))


def table(project, path):
    write_table_csv(path, project, fit(project.data, project.settings))
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_csv_holds_each_points_part_in_the_solution(tmp_path):
    rows = table(HARD, tmp_path / "mu.csv")
    assert list(rows[0]) == ["point", "'=a", "50% \\b_", "y", "mu", "f", "y*f", "xi", "state"]
    assert [float(row["mu"]) for row in rows[:3]] == pytest.approx([0.5, 0.5, 0])
    assert [float(row["y*f"]) for row in rows] == pytest.approx([1, 1, 3, -0.5])
    assert [row["state"] for row in rows] == ["free", "free", "outside", "test"]
    assert (rows[0]["y"], rows[3]["mu"], rows[3]["xi"]) == ("-1", "", "")


def test_class_weights_add_each_points_own_bound(tmp_path):
    project = HARD.with_formulation(hard_margin=False, cost=2.0, class_weights=(3.0, 1.0))
    assert [row["C"] for row in table(project, tmp_path / "mu.csv")] == ["6", "2", "2", ""]


def test_regression_and_the_other_notation_name_their_own_columns(tmp_path):
    data = replace(POINTS, y=POINTS.targets, task="regress")
    project = Project(data, Settings(formulation=EpsilonSVR())).with_view(notation="data_mining")
    assert list(table(project, tmp_path / "mu.csv")[0])[3:] == ["y", "alpha-alpha*", "f", "y-f", "xi", "state"]


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and poppler")
def test_short_and_long_latex_tables_compile_and_print_names_as_text(tmp_path):
    for name, project in {"short": HARD, "long": Project(SAMPLES["moons"].generate(120))}.items():
        model = fit(project.data, project.settings)
        write_table_latex(tmp_path / f"{name}.tex", project, model)
    (tmp_path / "a.tex").write_text(
        r"\documentclass{article}\usepackage{longtable}\begin{document}\input{short}\input{long}\end{document}"
    )
    subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, check=True)
    text = subprocess.run(
        ["pdftotext", "-layout", "a.pdf", "-"], cwd=tmp_path, capture_output=True, encoding="utf-8"
    ).stdout
    assert "50% \\b" in text
    assert "Linear kernel, hard margin. Optimal" in text
    assert any(line.split()[:1] == ["120"] for line in text.splitlines())


def test_several_classes_have_a_line_for_each_point_of_each_machine(tmp_path):
    project = Project(Dataset.of([[0], [2], [6]], [0, 1, 2], class_names=("a", "b", "c")), HARD.settings)
    rows = table(project, tmp_path / "mu.csv")
    assert [(row["machine"], row["point"], row["class"], row["y"]) for row in rows[2:4]] == [
        ("a vs c", "1", "a", "-1"),
        ("a vs c", "3", "c", "1"),
    ]
    assert [float(row["mu"]) for row in rows[::2]] == pytest.approx([2 / 4, 2 / 36, 2 / 16])
    write_table_latex(tmp_path / "mu.tex", project, fit(project.data, project.settings))
    assert (tmp_path / "mu.tex").read_text("utf-8").count(r"\begin{tabular}") == 3


def test_novelty_has_no_column_for_a_label(tmp_path):
    sample = SAMPLES["cloud"]
    rows = table(Project(sample.generate(), sample.settings), tmp_path / "mu.csv")
    assert list(rows[0]) == ["point", "x1", "x2", "mu", "f", "xi", "state"]
    assert sum(float(row["mu"]) for row in rows) == pytest.approx(10)
