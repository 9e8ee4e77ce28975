import subprocess
import sys
from pathlib import Path

import pytest

from tests.files.readers import fuzz_texts


@pytest.mark.parametrize(("fuzzer", "count"), [("fuzz", 1500), ("fuzz_sparse", 250)])
def test_damaged_files_give_data_or_a_refusal(fuzzer, count):
    command = [sys.executable, "-m", f"tests.files.readers.{fuzzer}", str(count)]
    run = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr[-3000:]
    read, _, refused, _ = run.stdout.split()
    assert min(int(read), int(refused)) > count // 15


def test_damaged_texts_give_data_or_a_refusal():
    tally = fuzz_texts.run(200)
    assert min(tally["read"], tally["refused"]) > 30
