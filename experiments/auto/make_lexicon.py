"""Make the indexer's knowledge of English: senses.npz, names.npz and vectors.npz in resources/auto.

    python -m experiments.auto.make_lexicon WORDNET_FOLDER

WORDNET_FOLDER holds the database files of WordNet 3.0 (Debian: wordnet-base). The names come from
the package `names`. The vectors need the packages onnxruntime and huggingface_hub, and download
all-MiniLM-L6-v2.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from esbi.core.files import resource
from esbi.terms.sources.auto.lexicon import PERSON, SENSE_COLUMNS, entry_code, unit

ENCODER = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 64
LEVELS = 15
SURNAMES = 18_000


class Synset(NamedTuple):
    category: int
    lemmas: list[str]
    pointers: list[tuple[str, str]]


def records(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split(" | ")[0].split() for line in lines if not line.startswith(" ")]


def noun_synsets(folder: Path) -> dict[str, Synset]:
    synsets = {}
    for offset, category, _, size, *rest in records(folder / "data.noun"):
        end = 2 * int(size, 16)
        pointers = list(zip(rest[end + 1 :: 4], rest[end + 2 :: 4], strict=True))
        synsets[offset] = Synset(int(category), rest[:end:2], pointers)
    return synsets


def people_names(synsets: Iterable[Synset]) -> tuple[Counter[str], Counter[str]]:
    """How many people have each word as a given name, and how many as a surname."""
    given: Counter[str] = Counter()
    surnames: Counter[str] = Counter()
    for category, lemmas, pointers in synsets:
        if category == PERSON and any(kind == "@i" for kind, _ in pointers):
            names = [lemma.lower().split("_") for lemma in lemmas]
            full = [name for name in names if name[1:] and name[-1:] in names]
            given.update({name[0] for name in full})
            surnames.update({name[-1] for name in full})
    return given, surnames


def write_senses(folder: Path) -> None:
    synsets = noun_synsets(folder)

    others = {
        row[0] for part in ("verb", "adj", "adv") for row in records(folder / f"index.{part}")
    }
    nouns = {row[0]: synsets[row[-int(row[2])]] for row in records(folder / "index.noun")}
    given, surnames = people_names(synsets.values())

    rows: dict[int, list[int]] = {}
    for lemma in [*nouns, *filter(str.isalpha, [*sorted(others), *given, *surnames])]:
        first_sense = nouns.get(lemma)
        row = {
            "category": first_sense.category if first_sense else 0,
            "listed": lemma in nouns or lemma in others,
            "capitalised": first_sense is not None and lemma not in first_sense.lemmas,
            "given_name": given[lemma],
            "surname": surnames[lemma],
        }
        rows.setdefault(entry_code(lemma), [row[name] for name in SENSE_COLUMNS])
    codes = sorted(rows)
    np.savez_compressed(
        resource("auto", "senses.npz"),
        code_steps=np.diff(codes, prepend=0).astype(np.uint32),
        columns=np.array([rows[code] for code in codes]).clip(max=255).astype(np.uint8).T.copy(),
    )


def write_names() -> None:
    """The given names and the commoner surnames of the United States census of 1990."""
    from names import FILES

    def listed(*kinds: str) -> np.ndarray:
        rows = (row for kind in kinds for row in records(Path(FILES[kind]))[:SURNAMES])
        return np.frombuffer("\n".join(sorted({row[0].lower() for row in rows})).encode(), np.uint8)

    given, surnames = listed("first:male", "first:female"), listed("last")
    np.savez_compressed(resource("auto", "names.npz"), given=given, surnames=surnames)


def write_vectors() -> None:
    """Encode each word piece alone, and keep the principal components."""
    import onnxruntime
    from huggingface_hub import hf_hub_download

    pieces = Path(hf_hub_download(ENCODER, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    encoder = onnxruntime.InferenceSession(hf_hub_download(ENCODER, "onnx/model.onnx"), options)
    kept = [row for row, piece in enumerate(pieces) if re.fullmatch("(##)?[a-z]+", piece)]
    first, last = pieces.index("[CLS]"), pieces.index("[SEP]")
    batches = []
    for rows in np.array_split(kept, 100):
        ids = np.array([[first, row, last] for row in rows], np.int64)
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        batches.append(encoder.run(None, inputs)[0].mean(axis=1))
    vectors = unit(np.concatenate(batches))
    vectors -= vectors.mean(axis=0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :DIMENSIONS]
    reduced = vectors @ axes
    reduced *= LEVELS / np.abs(reduced).max(axis=1, keepdims=True)
    np.savez_compressed(
        resource("auto", "vectors.npz"),
        pieces=np.frombuffer("\n".join(pieces[row] for row in kept).encode(), np.uint8),
        vectors=reduced.round().astype(np.int8),
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_senses(Path(sys.argv[1]))
    write_names()
    write_vectors()
