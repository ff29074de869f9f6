"""PDF: python -m experiments.benchmarks.pdf DATA_FOLDER [--all-pages]

All of ESBI's reading of each PDF (paragraphs, headings, page labels and index) against pdfplumber's
plain text. pdfplumber reads an even sample of the pages and its time is scaled to the whole book,
unless --all-pages is given. Times are CPU time.
"""

import argparse
from pathlib import Path
from time import process_time

import pdfplumber

from esbi.books.reading import read_book

SAMPLE_PAGES = 50


def plumber_seconds(path: Path, all_pages: bool) -> tuple[int, float]:
    """The number of pages, and the time for all of them."""
    with pdfplumber.open(path) as document:
        pages = document.pages
        sample = pages if all_pages else pages[:: max(len(pages) // SAMPLE_PAGES, 1)]
        start = process_time()
        for page in sample:
            page.extract_text()
            page.close()
        return len(pages), (process_time() - start) * len(pages) / len(sample)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--all-pages", action="store_true")
    arguments = parser.parse_args()
    print("| Book | Pages | ESBI | pdfplumber | Ratio |\n|---|--:|--:|--:|--:|")
    for path in sorted(arguments.data.glob("books/*/*.pdf")):
        start = process_time()
        read_book(path)
        ours = process_time() - start
        pages, theirs = plumber_seconds(path, arguments.all_pages)
        times = f"{ours:.1f} s | {theirs:.1f} s | {theirs / ours:.1f}×"
        print(f"| {path.parent.name} | {pages} | {times} |")


if __name__ == "__main__":
    main()
