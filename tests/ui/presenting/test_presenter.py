from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from svmstudio.core.kernels.linear import Linear
from svmstudio.ui.menus.examples import sample_project
from svmstudio.ui.presenting.control_strip import ControlStrip
from svmstudio.ui.presenting.support_list import SupportList
from svmstudio.ui.presenting.themes import HIGH_CONTRAST_DARK, HIGH_CONTRAST_LIGHT, text_px_for
from svmstudio.ui.presenting.toast import Toast
from tests.driver import wait_until
from tests.ui.presenting.audit import clipped, finish_layout, in_sight, present, small_type


def offered(user):
    return [name for name, control in user.window.findChild(ControlStrip).controls.items() if control.isVisible()]


def test_presenting_and_leaving(user):
    window = user.window
    window.resize(790, 600)
    user.open(sample_project("xor"))
    finish_layout(window)
    assert small_type(window)
    sizes_before = window.splitter.sizes()
    before = (window.size(), user.session.theme, set(in_sight(window)))
    present(user, 1024, 768)
    assert offered(user) == ["tools", "kernel", "gamma", "degree", "coef0", "cost", "hard_margin"]
    assert small_type(window) + clipped(window) == []
    assert window.findChild(SupportList).table.model().rowCount() == user.solution.n_support

    slider = window.findChild(ControlStrip).controls["cost"].slider
    slider.setFocus()
    user.keys("PgDown")
    wait_until(window.findChild(Toast).isVisible)
    assert user.project.settings.formulation.cost == 1

    user.session.commit(user.project.with_settings(kernel=Linear()).with_formulation(hard_margin=True), "Edit")
    user.settle()
    verdict = window.sidebar.verdict
    assert offered(user) == ["tools", "kernel", "cost", "hard_margin"]
    assert verdict.sentence.isVisible()
    assert clipped(window) == []
    verdict.remedy_buttons[0].click()
    assert user.solution

    for keys, size in (("Ctrl+=", 20), ("Ctrl+-", 18), ("Ctrl+-", 18)):
        user.keys(keys)
        assert user.session.theme.text_px == size
    for paper in (HIGH_CONTRAST_DARK.paper, HIGH_CONTRAST_LIGHT.paper):
        user.keys("Ctrl+Shift+D")
        assert (user.session.theme.paper, user.session.theme.text_px) == (paper, 18)

    user.hover((0, 0))
    plain = user.canvas.grab().toImage()
    user.keys("L")
    assert user.canvas.grab().toImage() != plain

    user.click(user.project.data.x[0])
    user.canvas.setFocus()
    user.keys("Esc")
    assert window.findChild(ControlStrip).isVisible()
    user.keys("Esc")
    user.session.undo()
    user.session.undo()
    user.settle()
    wait_until(lambda: not window.isFullScreen() and window.splitter.sizes() == sizes_before)
    finish_layout(window)
    assert window.splitter.sizes() == sizes_before
    assert (window.size(), user.session.theme, set(in_sight(window))) == before


def test_type_grows_with_the_display():
    sizes = [text_px_for(QSize(*size)) for size in ((800, 600), (1024, 768), (1280, 720), (1920, 1080))]
    assert sizes == [18, 18, 18, 27]


def luminance(colour):
    parts = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in QColor(colour).getRgbF()[:3]]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


def test_words_have_a_contrast_of_seven_to_one():
    for theme in (HIGH_CONTRAST_LIGHT, HIGH_CONTRAST_DARK):
        for name in ("ink", "faint", "accent", "good", "warning", "bad"):
            low, high = sorted(luminance(colour) + 0.05 for colour in (theme.paper, getattr(theme, name)))
            assert high / low >= 7, name
