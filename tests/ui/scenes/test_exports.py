import os
import shutil
import subprocess
import time

import numpy as np
import psutil
import pytest
from PIL import Image
from PySide6.QtWidgets import QDialogButtonBox

from svmstudio.core.kernels.registry import KERNELS
from svmstudio.files.atomic import write_atomically
from svmstudio.lessons.authoring import GRID_VIEW, hidden, scene
from svmstudio.project.editing import choose_kernel
from svmstudio.ui.exporting.long_job import LongJob
from svmstudio.ui.exporting.saving import save_long_export
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.runner import Runner
from svmstudio.ui.scenes.sweep import SIZE, SweepDialog, sweep_of, sweepable_values
from tests.dialogs import choose_file, finish_files, showing
from tests.driver import wait_until
from tests.sample_jobs import is_gone
from tests.ui.scenes.test_clicker import ASKED, lesson, state


def export(user, path):
    choose_file(user.window, path)
    wait_until(lambda: not showing(user.window, LongJob))
    finish_files(user.window)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_scenes_become_slides_and_cancel_leaves_no_file(user, tmp_path):
    user.open(lesson(ASKED, scene("Worked", "", state(hidden(GRID_VIEW), page="worked"), layout="view")))
    user.settle()
    before = user.project
    path = tmp_path / "slides.pdf"
    user.command("export_slides")
    choose_file(user.window, path)
    dialog = showing(user.window, LongJob)
    runner = dialog.findChild(Runner)
    wait_until(lambda: runner.pid and psutil.Process(runner.pid).children())
    workers = [psutil.Process(runner.pid), *psutil.Process(runner.pid).children()]
    dialog.reject()
    wait_until(lambda: all(map(is_gone, workers)), 20)
    assert not path.exists()

    for command, pages in (("export_slides", 4), ("export_handout", 2)):
        user.command(command)
        export(user, tmp_path / f"{command}.pdf")
        read = subprocess.run(["pdftotext", tmp_path / f"{command}.pdf", "-"], capture_output=True, check=True)
        texts = [" ".join(page.split()) for page in read.stdout.decode().split("\f")[:-1]]
        assert texts[0].count("hard margin") == 1
        whole = " ".join(texts)
        assert all(words in texts[0] for words in ("Asked", "One.", "Two.", "How wide?"))
        assert "Wait for hands" not in whole
        assert [words in whole for words in ("2.828", "Because.")] == [command == "export_slides"] * 2
        # The worked solution runs on over further pages.
        assert len(texts) >= pages
    assert user.project == before


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler")
def test_a_long_caption_continues_on_the_next_slide_below_the_title(user, tmp_path):
    user.open(lesson(scene("Long", "Some words here. " * 60, state())))
    user.command("export_slides")
    export(user, tmp_path / "slides.pdf")
    subprocess.run(["pdftoppm", "-gray", "-scale-to", "640", tmp_path / "slides.pdf", tmp_path / "page"], check=True)
    first, second = (np.array(Image.open(path)) for path in sorted(tmp_path.glob("page*")))
    assert np.array_equal(first[:24], second[:24])
    assert not np.array_equal(first, second)


def test_a_sweep_becomes_a_gif(user, tmp_path):
    user.open(sample_project("moons"))
    user.command("export_sweep")
    dialog = showing(user.window, SweepDialog)
    save = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Save)
    dialog.swept.setCurrentIndex(1)
    dialog.count.setValue(4)
    dialog.first.setText("0")
    save.click()
    assert "positive" in dialog.problem.text()
    dialog.first.setText("0,01")
    save.click()
    export(user, tmp_path / "sweep.gif")
    with Image.open(tmp_path / "sweep.gif") as gif:
        assert (gif.n_frames, gif.size) == (4, (SIZE.width, SIZE.height))
        first = np.array(gif.convert("L"), float)
        assert first[0, 0] == 255
        gif.seek(3)
        assert np.mean(np.abs(first - np.array(gif.convert("L"))) > 8) > 0.1


def test_a_sweep_of_cost_overrules_a_hard_margin_or_a_budget():
    project = sample_project("separable").with_formulation(hard_margin=True, trade_off="budget")
    swept = [each.settings.formulation for each in sweep_of(project, "cost", 100, 1, 3)]
    assert [(s.cost, s.hard_margin, s.trade_off) for s in swept] == [(c, False, "cost") for c in (100, 10, 1)]


def test_a_sweep_shows_solutions_while_smo_is_open():
    frames = sweep_of(sample_project("separable").with_view(page="smo"), "cost", 1, 10, 2)
    assert [frame.view.shown_steps for frame in frames] == [None, None]


@pytest.mark.parametrize("name", KERNELS)
def test_every_kernel_can_be_swept_over_what_it_has(name):
    project = choose_kernel(sample_project("moons"), KERNELS[name])
    sweepable = sweepable_values(project.settings)
    assert list(sweepable) == (["cost", "gamma"] if "gamma" in project.settings.kernel.values else ["cost"])
    for swept in sweepable:
        frames = sweep_of(project, swept, 0.1, 10, 3)
        assert [sweepable_values(frame.settings)[swept] for frame in frames] == [0.1, 1, 10]


def write_to_a_slow_disk(context, path):
    os.fsync = lambda _: time.sleep(60)
    write_atomically(path, b"new")


def test_cancel_in_mid_write_leaves_the_folder_as_it_was(user, tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    path = folder / "slides.pdf"
    anothers = folder / ".svmstudio-1-abc.tmp"
    path.write_bytes(b"old")
    anothers.touch()
    save_long_export(user.window, path, write_to_a_slow_disk, path)
    wait_until(lambda: len(list(folder.iterdir())) == 3)
    showing(user.window, LongJob).reject()
    finish_files(user.window)
    assert (set(folder.iterdir()), path.read_bytes()) == ({path, anothers}, b"old")
