import subprocess
import sys
from pathlib import Path


def test_damaged_files_give_data_or_a_refusal():
    command = [sys.executable, "-m", "tests.files.readers.fuzz", "1500"]
    run = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr[-3000:]
    read, _, refused, _ = run.stdout.split()
    assert min(int(read), int(refused)) > 200
