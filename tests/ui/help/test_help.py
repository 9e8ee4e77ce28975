from PySide6.QtGui import QKeySequence

from svmstudio import __version__
from svmstudio.core.kernels.registry import KERNELS
from svmstudio.ui.help import topics
from svmstudio.ui.help.dialog import HelpDialog


def test_help_has_the_glossary_every_key_and_the_credits(user):
    user.session.set_notation("data_mining")
    user.keys("F1")
    dialog = user.window.findChild(HelpDialog)
    glossary, keys, about = (page.toPlainText() for page in dialog.pages.values())
    assert dialog.tabs.currentIndex() == 0
    assert "Lagrange multiplier α" in glossary
    assert "1 to 9" in keys
    assert "Add points of class" not in keys
    for command, action in user.window.commands:
        if action.shortcuts() and not command.name.startswith("class_"):
            assert action.shortcut().toString(QKeySequence.SequenceFormat.NativeText) in keys
    assert all(
        words in about for words in (__version__, "Fisher", "Gorman", "Alpaydin", "Princeton", "CC BY 4.0", "LGPL")
    )


def test_the_glossary_defines_every_kernel():
    glossary = topics.glossary(str)
    assert all(f"<b>{kernel.title}</b>" in glossary for kernel in KERNELS.values())
    assert "K = (γ ⟨x, x′⟩ + r)ᵈ, with degree d and offset r." in glossary
    assert "K = exp(−γ ‖x − x′‖₁). The larger γ" in glossary
