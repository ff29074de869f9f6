"""Every benchmark, as Markdown. Run it on an otherwise idle machine.

python -m experiments.benchmarks DATA_FOLDER OTHER_BOOK

OTHER_BOOK is a book with an index that ESBI was not tuned on.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from esbi.core.files import resource
from esbi.workflows.new import new_study
from experiments.benchmarks.cost import measure
from experiments.benchmarks.tenfold import QUESTIONS, tenfold_study


def section(title: str, module: str, *arguments: object) -> None:
    print(f"\n## {title}\n", flush=True)
    command = [sys.executable, "-m", f"experiments.{module}", *map(str, arguments)]
    subprocess.run(command, check=True)


def main(data: Path, other_book: Path) -> None:
    seconds = statistics.median(measure("-m", "esbi", "--help").seconds for _ in range(9))
    print(f"`esbi --help`: {seconds:.2f} s")
    section("Building", "benchmarks.build", data, "--tenfold")
    section("Reading PDF", "benchmarks.pdf", data)
    section("Analysis", "benchmarks.analysis", data)
    section("Coverage", "benchmarks.coverage", data)
    section("Coding", "coding.codiesp", data)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        studies = {
            "the sample": shutil.copytree(resource("sample"), scratch / "sample"),
            other_book.name: new_study(scratch / "other", other_book, None, QUESTIONS).folder,
            "tenfold": tenfold_study(data / "books", scratch).folder,
        }
        for title, folder in studies.items():
            print(
                f"\nFirst build of {title}: {measure('-m', 'esbi', 'build', folder).seconds:.1f} s"
            )
            section(
                f"Features: {title}",
                "benchmarks.features",
                folder,
                250 if title == "tenfold" else 25,
            )
            section(f"The subject's window: {title}", "benchmarks.window", folder)
            section(f"The subject's browser: {title}", "benchmarks.browser", folder)
        section("Substring search", "benchmarks.search", studies["tenfold"])
        section("Searching the text", "benchmarks.text_search", studies["tenfold"])
        section("Logged times", "benchmarks.timing", studies["the sample"])


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
