import subprocess
import sys
from pathlib import Path

from tests.files.readers import fuzz_texts


def test_damaged_files_give_data_or_a_refusal():
    command = [sys.executable, "-m", "tests.files.readers.fuzz", "1500"]
    run = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr[-3000:]
    read, _, refused, _ = run.stdout.split()
    assert min(int(read), int(refused)) > 200


def test_damaged_texts_give_data_or_a_refusal():
    tally = fuzz_texts.run(200)
    assert min(tally["read"], tally["refused"]) > 30
