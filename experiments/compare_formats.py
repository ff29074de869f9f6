"""PDF against LaTeX: python -m experiments.compare_formats DATA_FOLDER [--show]

Builds each book that has both forms twice, and prints the share of each form's best TT terms that
are TT terms of the other. --show lists those that are not.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from esbi.core.words import stem, words

BEST = 500


def technical_terms(book: Path, study: Path) -> list[tuple[str, ...]]:
    """Best first, as stems: a term is listed in whichever of its forms the book uses most."""
    study.mkdir()
    settings = f'[book]\nfile = {json.dumps(book.as_posix())}\n[terms]\nsources = ["TT"]\n'
    (study / "study.toml").write_text(settings, encoding="utf-8")
    esbi("build", study)
    listed = json.loads(esbi("terms", study, "--source", "TT", "--json"))
    return [tuple(map(stem, words(term["term"]))) for term in listed]


def esbi(*arguments: str | Path) -> str:
    command = [sys.executable, "-m", "esbi", *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(result.stderr)
    return result.stdout


def latex_root(folder: Path, copy: Path) -> Path:
    """In a copy, where includes lose the "-lang" that one book's preprocessor would add."""
    shutil.copytree(folder, copy, copy_function=shutil.copyfile)
    root = next(f for f in sorted(copy.glob("*.tex")) if b"\\documentclass" in f.read_bytes())
    root.write_bytes(re.sub(rb"(\\include\{[^}]*)-lang\}", rb"\1}", root.read_bytes()))
    return root


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    print("| Book | PDF's terms in LaTeX | LaTeX's terms in PDF |\n|---|--:|--:|")
    for pdf in sorted(arguments.data.resolve().glob("books/*/*.pdf")):
        if not any(pdf.parent.glob("*.tex")):
            continue
        with TemporaryDirectory() as name:
            work = Path(name)
            a = technical_terms(pdf, work / "pdf")
            b = technical_terms(latex_root(pdf.parent, work / "source"), work / "latex")
        cells = []
        for best, others in ((a[:BEST], set(b)), (b[:BEST], set(a))):
            missed = [" ".join(term) for term in best if term not in others]
            cells.append(f"{1 - len(missed) / len(best):.1%} of {len(best)}")
            if arguments.show:
                print(*missed, sep="; ", file=sys.stderr)
        print(f"| {pdf.parent.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
