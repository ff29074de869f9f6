"""Trains each method on CodiEsp's train and dev sets, and scores it on the test set.

python -m experiments.coding.codiesp DATA_FOLDER [METHOD ...]
"""

import sys
import time
from pathlib import Path
from typing import get_args

from esbi.coding.model import Coder, Method
from esbi.coding.scheme import with_ancestors
from esbi.coding.scoring import score, score_by_level
from experiments.coding.data import LEVELS, icd_10_cm, read_cases


def main(data: Path, methods: list[Method]) -> None:
    vocabulary = icd_10_cm()
    texts, codes = read_cases(data, ["train", "dev"], vocabulary)
    test_texts, test_codes = read_cases(data, ["test"], vocabulary)
    gold = {
        str(at): {c for c in with_ancestors(its, vocabulary) if vocabulary.depth(c) < len(LEVELS)}
        for at, its in enumerate(test_codes)
    }
    columns = ["Method", "P", "R", "F", *(f"F, {level.lower()}" for level in LEVELS)]
    columns += ["F in cross-validation", "Training CPU (s)", "Training wall (s)", "Coding CPU (s)"]
    print(f"| {' | '.join(columns)} |\n|---{'|---:' * (len(columns) - 1)}|")
    for method in methods:
        cpu, wall = time.process_time(), time.perf_counter()
        coder = Coder.train(texts, codes, vocabulary, method, len(LEVELS))
        trained = time.process_time()
        seconds = [trained - cpu, time.perf_counter() - wall]
        run = dict(zip(gold, coder.predict(test_texts), strict=True))
        seconds.append(time.process_time() - trained)
        overall = score(gold, run, list(gold))
        levels = score_by_level(gold, run, list(gold), vocabulary).values()
        figures = [overall.precision, overall.recall, overall.f, *(level.f for level in levels)]
        cells = [f"{x:.3f}" if x is not None else "" for x in (*figures, coder.expected_f)]
        print(f"| {' | '.join([method, *cells, *(f'{x:.1f}' for x in seconds)])} |", flush=True)


if __name__ == "__main__":
    known = get_args(Method)
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(known):
        sys.exit(f"{__doc__}The methods are {', '.join(known)}.")
    main(Path(sys.argv[1]), [method for method in known if method in (sys.argv[2:] or known)])
