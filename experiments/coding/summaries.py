"""Cross-validates each method on the 407 German summaries of CLEF eHealth 2019's test set.

They are the only texts of that task that we have, so this shows how the methods fare on little
data with a hierarchy of bare codes.

python -m experiments.coding.summaries DATA_FOLDER
"""

import random
import sys
from pathlib import Path
from typing import get_args

from esbi.coding.documents import read_documents, texts_of
from esbi.coding.model import Coder, Method
from esbi.coding.scoring import score
from esbi.vocabulary import read_vocabulary

FOLDS = 5
TRAINING_SIZES = (10, 30, 100, 325)


def main(folder: Path) -> None:
    vocabulary = read_vocabulary(folder / "icd10syst2016_codePaths.txt")
    documents = read_documents([folder / "test_docs.jsonl"])
    gold = {document.id: document.codes for document in documents}
    print(f"| Training documents | {' | '.join(get_args(Method))} |\n|---:|---:|---:|---:|")
    for size in TRAINING_SIZES:
        cells = [str(size)]
        for method in get_args(Method):
            run: dict[str, list[str]] = {}
            for fold in range(FOLDS):
                held = documents[fold::FOLDS]
                rest = [d for at, d in enumerate(documents) if at % FOLDS != fold]
                rest = random.Random(fold).sample(rest, size)
                coder = Coder.train(texts_of(rest), [d.codes for d in rest], vocabulary, method)
                run.update(zip((d.id for d in held), coder.predict(texts_of(held)), strict=True))
            cells.append(f"{score(gold, run, list(gold)).f:.3f}")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "corpora" / "clef2019-nts-icd")
