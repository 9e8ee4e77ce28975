import io
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from svmstudio.cli.main import main
from svmstudio.files.project.project_file import write_project
from svmstudio.ui.menus.examples import sample_project

NAMES = ("<b>a & b</b>", 'bell\a font-family="x"')


@pytest.fixture
def render(tmp_path, qapp):
    project = sample_project("moons", 40)
    write_project(tmp_path / "a.svmproj", replace(project, data=replace(project.data, feature_names=NAMES)))

    def run(name, *options, status=0):
        # As the program does, since argparse refuses a value by exiting.
        with pytest.raises(SystemExit) as ending:
            sys.exit(main(["render", str(tmp_path / "a.svmproj"), "-o", str(tmp_path / name), *options]))
        assert ending.value.code == status
        return tmp_path / name

    return run


def pixels(source):
    with Image.open(source) as image:
        return np.asarray(image.convert("L").reduce(4), float)


def test_svg_has_vector_marks_and_names_as_text(render):
    tree = ElementTree.parse(render("a.svg"))
    texts = [each.text for each in tree.iterfind(".//{*}text")]
    assert {NAMES[0], "H₊₁"} <= set(texts)
    assert any(text.endswith('font-family="x"') for text in texts)
    assert len(tree.findall(".//{*}circle")) > 20
    assert tree.findall(".//{*}polyline")
    assert len(tree.findall(".//{*}image")) == 1
    assert not ElementTree.parse(render("b.svg", "--hide", "field,band")).findall(".//{*}image")


@pytest.mark.parametrize(
    ("name", "command"),
    [("a.svg", ["rsvg-convert", "-w", "800", "-h", "500"]), ("a.pdf", ["pdftoppm", "-png", "-r", "96"])],
)
def test_other_renderers_show_what_the_png_shows(render, name, command):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    ours = pixels(render("a.png", "--size", "800x500"))
    drawn = subprocess.run([*command, render(name, "--size", "800x500")], capture_output=True, check=True).stdout
    theirs = pixels(io.BytesIO(drawn))
    # The heading, the left axis, the bottom axis and the plot: each must hold as much ink.
    for part in (np.s_[:11], np.s_[12:112, :13], np.s_[116:], np.s_[12:112, 20:]):
        assert (255 - theirs[part]).sum() == pytest.approx((255 - ours[part]).sum(), rel=0.25)
    assert np.abs(theirs - ours).mean() < 2


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_pdf_text_is_text_and_options_override_the_project(render):
    path = render("a.pdf", "--kernel", "linear", "-C", "4")
    text = subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stdout.decode()
    assert "Linear kernel, C = 4" in text
    assert NAMES[0] in text


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.jpg", [], ".png, .svg or .pdf"),
        ("a.png", ["--size", "big"], "not a size"),
        ("a.png", ["--size", "99999x5"], "8,000"),
        ("a.png", ["--size", "400x300", "--zoom", "200"], "at least 600 × 480"),
        ("a.png", ["--zoom", "nan"], "--zoom: “nan” is not a number"),
        ("a.png", ["--show", "sparkle"], "no layer"),
        ("gone/a.png", [], "folder does not exist"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(render, capsys, name, options, words):
    assert not render(name, *options, status=2).exists()
    assert words in capsys.readouterr().err


def test_it_needs_no_display_and_reports_any_verdict(tmp_path):
    (tmp_path / "xor.csv").write_text("a,b,y\n0,0,1\n1,1,1\n0,1,-1\n1,0,-1\n")
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    words = ["render", "xor.csv", "--kernel", "linear", "-C", "inf", "--dark", "-o", "XOR.PNG"]
    done = subprocess.run([sys.executable, "-m", "svmstudio", *words], cwd=tmp_path, env=bare, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Not separable" in done.stdout
    assert pixels(tmp_path / "XOR.PNG").shape == (250, 400)
    assert pixels(tmp_path / "XOR.PNG").mean() < 60


def test_a_class_name_that_reads_from_the_right_leaves_its_sign_in_order(tmp_path, qapp):
    (tmp_path / "a.csv").write_text("a,b,kind\n1,2,חתול\n2,1,חתול\n4,4,כלב\n5,3,כלב\n", "utf-8")
    assert main(["render", str(tmp_path / "a.csv"), "-o", str(tmp_path / "a.svg")]) == 0
    texts = [each.text for each in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}text")]
    assert {text[:2] for text in texts if text.endswith("(")} == {"+1", "−1"}
