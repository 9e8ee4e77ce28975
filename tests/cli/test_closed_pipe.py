import errno
import subprocess
import sys

import pytest

from svmstudio.cli import fit
from svmstudio.cli.main import main


def test_a_reader_that_leaves_early_is_no_error(tmp_path):
    path = tmp_path / "points.csv"
    path.write_text("x,y\n0,-1\n2,1\n")
    command = [sys.executable, "-m", "svmstudio", "fit", path]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_the_same_error_from_elsewhere_is_not_taken_for_success(monkeypatch, code):
    def fail(_arguments):
        raise OSError(code, "Not from the output")

    monkeypatch.setattr(fit, "run", fail)
    with pytest.raises(OSError, match="Not from the output"):
        main(["fit", "points.csv"])
