"""CodiEsp's Spanish cases, coded in the hierarchy of ICD-10-CM."""

import json
from collections.abc import Iterator
from pathlib import Path

import simple_icd_10_cm as icd

from esbi.vocabulary import Concept, Vocabulary

LEVELS = ("Chapters", "Blocks", "Categories")


def icd_10_cm() -> Vocabulary:
    """With its English titles and inclusion terms, and without the seventh characters."""

    def concepts(code: str, parents: tuple[str, ...], is_block: bool) -> Iterator[Concept]:
        # C50 is both a block and its only category; WHO writes such a block as C50-C50.
        id = f"{code}-{code}" if is_block and "-" not in code else code
        synonyms = icd.get_inclusion_term(code, is_block) + icd.get_includes(code, is_block)
        yield Concept(id, icd.get_description(code, is_block), tuple(synonyms), parents)
        for child in icd.get_children(code, is_block):
            if not icd.is_extended_subcategory(child):
                yield from concepts(child, (id,), is_block=not parents)

    chapters = [code for code in icd.get_all_codes() if icd.is_chapter(code)]
    return Vocabulary(concept for code in chapters for concept in concepts(code, (), False))


def read_cases(
    data: Path, splits: list[str], vocabulary: Vocabulary
) -> tuple[list[str], list[set[str]]]:
    """Texts and their codes. A code that the vocabulary lacks is cut back to one that it has."""
    texts, codes = [], []
    for split in splits:
        for line in (data / "corpora" / "codiesp" / f"{split}.jsonl").read_bytes().splitlines():
            case = json.loads(line)
            texts.append(case["text_es"])
            codes.append({_longest_known(code, vocabulary) for code in case["codes"]})
    return texts, codes


def _longest_known(code: str, vocabulary: Vocabulary) -> str:
    for end in range(len(code), 2, -1):
        if code[:end] in vocabulary:
            return code[:end]
    raise ValueError(f"ICD-10-CM has no category for {code}")
