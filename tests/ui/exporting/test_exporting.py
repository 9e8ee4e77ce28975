import csv
from dataclasses import replace

from PIL import Image
from PySide6.QtWidgets import QApplication, QFileDialog

from svmstudio.core.defaults import rederived
from svmstudio.core.kernels.linear import Linear
from svmstudio.core.multiclass import Sides
from svmstudio.project.view import Probabilities
from svmstudio.ui.exporting import figure_jobs, results
from svmstudio.ui.exporting.dialog import FigureDialog
from svmstudio.ui.exporting.long_job import LongJob
from svmstudio.ui.exporting.size import FigureSize
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.theme import LIGHT
from tests.dialogs import answer, choose_file, showing
from tests.driver import wait_until

MOONS = sample_project("moons", 40)


def open_dialog(user):
    user.command("export_figure")
    return showing(user.window, FigureDialog)


def test_figures_of_the_canvas_and_of_a_page(user, tmp_path):
    window = user.window
    clipboard = QApplication.clipboard()
    user.open(MOONS)
    user.keys("Ctrl+C")
    assert clipboard.image().size() == user.canvas.size() * 2

    dialog = open_dialog(user)
    dialog.width_box.setValue(20)
    wait_until(lambda: "at least 600 × 480" in dialog.preview.text())
    dialog.save.click()
    assert not showing(window, QFileDialog)
    dialog.width_box.setValue(1001)
    dialog.height_box.setValue(703)
    assert dialog.preset.currentText() == "Custom"
    dialog.save.click()
    assert choose_file(window, tmp_path / "a") == "Moons.png"
    wait_until((tmp_path / "a.png").exists)
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (1001, 703)
        assert {(255, 255, 255), tuple(bytes.fromhex(LIGHT.positive[1:]))} <= {c for _, c in image.getcolors(10**6)}

    user.page("losses")
    dialog = open_dialog(user)
    dialog.source.setCurrentIndex(1)
    dialog.kind.setCurrentIndex(2)
    dialog.save.click()
    assert choose_file(window, tmp_path / "b.svg") == "Moons-losses.pdf"
    wait_until((tmp_path / "b.svg").exists, 30)
    assert "hinge" in (tmp_path / "b.svg").read_text("utf-8").lower()
    clipboard.clear()
    user.command("copy_page")
    assert not clipboard.image().isNull()


def test_a_figure_asked_for_during_a_solve_shows_that_solve(user, monkeypatch, tmp_path):
    clipboard = QApplication.clipboard()
    user.open(MOONS)
    user.page("losses")
    clipboard.clear()
    user.session.commit(user.project.with_kernel(gamma=30.0), "γ")
    user.command("copy_figure")
    assert clipboard.image().isNull()
    user.command("copy_page")
    assert "still being worked out" in answer(user.window, "OK")
    wait_until(lambda: not clipboard.image().isNull())
    early = clipboard.image()
    user.settle()
    user.command("copy_figure")
    assert clipboard.image() == early

    # A crowded figure is drawn in a child process, and must be the same picture.
    monkeypatch.setattr(figure_jobs, "MOST_POINTS_DRAWN_HERE", 10)
    clipboard.clear()
    user.command("copy_figure")
    assert clipboard.image().isNull()
    wait_until(lambda: not clipboard.image().isNull())
    assert clipboard.image() == early
    open_dialog(user).save.click()
    choose_file(user.window, tmp_path / "a.pdf")
    wait_until((tmp_path / "a.pdf").exists)
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_several_classes_export_all_their_machines_or_the_chosen_one(user, tmp_path):
    def machines_in(name):
        user.command("export_table_csv")
        choose_file(user.window, tmp_path / name)
        return {row["machine"] for row in csv.DictReader((tmp_path / name).read_text("utf-8-sig").splitlines())}

    user.open(sample_project("three_clusters"))
    assert machines_in("all.csv") == {"A vs B", "A vs C", "B vs C"}
    user.session.choose_machine(Sides(0, 2))
    user.settle()
    assert machines_in("one.csv") == {"A vs C"}
    user.command("export_script_sklearn")
    choose_file(user.window, tmp_path / "a.py")
    assert "in machines:" in (tmp_path / "a.py").read_text("utf-8")


def test_numbers_are_exported_only_from_a_final_solution(user, tmp_path, monkeypatch):
    window = user.window
    user.open(MOONS)
    user.session.commit(user.project.with_formulation(cost=0.5), "C")
    user.command("export_table_csv")
    assert "still being solved" in answer(window, "OK")
    solution = user.solution

    # What is saved is what was on show when the user asked.
    user.command("export_table_csv")
    user.session.commit(user.project.with_formulation(cost=50.0), "C")
    assert choose_file(window, tmp_path / "mu") == "Moons-multipliers.csv"
    rows = csv.DictReader((tmp_path / "mu.csv").read_text("utf-8-sig").splitlines())
    assert [float(row["mu"]) for row in rows] == solution.mu.tolist()

    solution = user.solution
    for command, name, words in [
        ("export_table_tex", "a.tex", "C = 50"),
        ("export_points_csv", "a.csv", "x1,x2,y"),
        ("export_points_libsvm", "a.libsvm", "+1 1:"),
        ("export_script_sklearn", "a.py", "SVC("),
        ("export_script_qpsolvers", "b.py", "solve_qp("),
        ("export_script_numpy", "c.py", "def predict("),
        ("export_model_libsvm", "a.model", "svm_type c_svc"),
    ]:
        user.command(command)
        choose_file(window, tmp_path / name)
        assert words in (tmp_path / name).read_text("utf-8")

    # Large tables are made in a child process, and must be the same files.
    monkeypatch.setattr(results, "MOST_VALUES_WRITTEN_HERE", 0)
    for command, name in ("export_table_tex", "a.tex"), ("export_script_sklearn", "a.py"):
        user.command(command)
        choose_file(window, tmp_path / f"large-{name}")
        user.settle()
        assert (tmp_path / f"large-{name}").read_bytes().replace(b"large-", b"") == (tmp_path / name).read_bytes()
    monkeypatch.setattr(results, "MOST_VALUES_WRITTEN_HERE", MOONS.data.x.size)

    linear = MOONS.with_settings(kernel=Linear())
    for project, words in [
        (MOONS.with_formulation(slack_exponent=3.0), "k = 3"),
        (MOONS.with_view(hide_answer=True), "hidden"),
        (linear.with_formulation(hard_margin=True), "no solution"),
    ]:
        user.open(project)
        user.command("export_script_sklearn")
        assert words in answer(window, "OK")
        assert not showing(window, QFileDialog)


def test_a_model_is_saved_with_its_probabilities_and_asks_before_it_replaces_a_range_file(user, tmp_path):
    project = MOONS.with_view(probabilities=Probabilities())
    user.open(replace(project, settings=rederived(project.settings, project.data, "range")))
    (tmp_path / "a.range").write_text("mine")
    user.command("export_model_libsvm")
    choose_file(user.window, tmp_path / "a.model")
    assert (tmp_path / "a.range").read_text("utf-8") == "mine"
    assert "a.range" in answer(user.window, "Replace")
    wait_until((tmp_path / "a.model").exists)
    assert "probA" in (tmp_path / "a.model").read_text("utf-8")
    assert (tmp_path / "a.range").read_text("utf-8").startswith("x\n-1 1\n")


def test_a_figure_with_probabilities_is_saved_without_a_fault(user, tmp_path):
    user.open(MOONS.with_view(probabilities=Probabilities(0.9)))
    figure_jobs.save_canvas(user.window, tmp_path / "a.svg", FigureSize.fitted(800, 500), LIGHT)
    wait_until(lambda: not showing(user.window, LongJob))
    assert "P(+1) ≥ 0.9" in (tmp_path / "a.svg").read_text("utf-8")
