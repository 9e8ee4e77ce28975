import os
import shutil
import subprocess
import sys

import pytest

from environment import ROOT


@pytest.mark.skipif(sys.platform != "linux", reason="The desktop entry is for Linux.")
def test_the_menu_entry_is_added_from_an_awkward_folder_and_removed(tmp_path):
    folder = tmp_path / 'my $5 "apps"'
    data = tmp_path / "share"
    shutil.copytree(ROOT / "packaging" / "desktop", folder)
    shutil.copy(ROOT / "resources" / "icons" / "svmstudio.svg", folder)
    variables = os.environ | {"XDG_DATA_HOME": str(data)}

    subprocess.run([folder / "install.sh"], env=variables, check=True)
    entry = (data / "applications" / "svmstudio.desktop").read_text("utf-8").splitlines()
    assert [line for line in entry if "Exec" in line] == [rf'Exec="{tmp_path}/my \\$5 \\"apps\\"/svmstudio" %f']
    assert {path.suffix for path in data.rglob("svmstudio.*")} == {".desktop", ".svg", ".xml"}

    subprocess.run([folder / "install.sh", "--remove"], env=variables, check=True)
    assert not list(data.rglob("svmstudio.*"))
