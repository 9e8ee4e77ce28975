"""Run the benchmarks and print one Markdown table: `python -m tests.benchmarks [--data FOLDER] [NAME ...]`.

A benchmark is a module in this folder with `def rows(data_folder: Path | None) -> Iterator[Row]`.
"""

import argparse
import multiprocessing
import os
from pathlib import Path

from svmstudio.core.two_cores import CORES_VARIABLE
from tests.benchmarks.rows import print_rows


def main():
    # The sources are searched, not imported, so that one benchmark does not load another's libraries.
    sources = sorted(Path(__file__).parent.glob("*.py"))
    names = [path.stem for path in sources if "\ndef rows(" in path.read_text("utf-8")]
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description="Measure speed and memory.")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="where the published data sets are")
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the rows whose work matches this regex")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; by default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"there is no benchmark called {', '.join(sorted(unknown))}; choose from {', '.join(names)}")
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    print("| Work | Target | Result |\n|---|---|---|", flush=True)
    # Ratios to a peer are for one core. The rows that measure the gain from a second one lift this themselves.
    os.environ[CORES_VARIABLE] = "1"
    spawner = multiprocessing.get_context("spawn")
    for name in arguments.names or names:
        # A process for each, so that one's memory is not counted against the next.
        process = spawner.Process(target=print_rows, args=(name, arguments.data, arguments.only))
        process.start()
        process.join()
        if process.exitcode:
            parser.exit(1, f"the benchmark {name} failed\n")


if __name__ == "__main__":
    main()
