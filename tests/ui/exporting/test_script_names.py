"""The names that are suggested for exported scripts."""

from dataclasses import replace

import pytest

from svmstudio.ui.documents import documents


@pytest.mark.parametrize(("title", "stem"), [("Week 3-b", "Week_3_b_model"), ("2 moons", "svm_2_moons_model")])
def test_python_can_import_a_script_by_its_suggested_name(user, monkeypatch, title, stem):
    suggested = []
    monkeypatch.setattr(documents, "ask_destination", lambda *_, stem, folder: suggested.append(stem))
    user.open(replace(user.project, title=title))
    for suffix in (".py", ".model"):
        user.window.documents.ask_destination("Save", {"File": suffix}, print, "_model")
    assert suggested == [stem, f"{title}_model"]
