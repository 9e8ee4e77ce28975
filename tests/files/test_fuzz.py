import subprocess
import sys
from pathlib import Path

import pytest

from svmstudio.files.readers.parsing.text import decode, lines_of
from svmstudio.files.readers.reading import BINARY_READERS, TEXT_READERS
from tests.files.readers.fuzz import SEEDS


@pytest.mark.parametrize(
    ("fuzzer", "count"),
    [("readers.fuzz", 1200), ("readers.fuzz_sparse", 250), ("readers.fuzz_texts", 200), ("project.fuzz", 250)],
)
def test_damaged_files_give_data_or_a_refusal(fuzzer, count):
    command = [sys.executable, "-m", f"tests.files.{fuzzer}", str(count)]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr[-3000:]
    read, _, refused, _ = run.stdout.split()
    assert min(int(read), int(refused)) > count // 15


def test_every_reader_is_given_damaged_files():
    binary = [next((each for each in BINARY_READERS if each.recognises(seed)), None) for seed in SEEDS]
    texts = [lines_of(decode(seed, None)[0]) for seed, reader in zip(SEEDS, binary, strict=True) if reader is None]
    text = [next(each for each in TEXT_READERS if each.recognises(lines)) for lines in texts]
    assert {*binary, *text} == {*BINARY_READERS, *TEXT_READERS, None}
