"""Three-sentence extracts of a source: the ideal one by ROUGE-L F, and a random one."""

import random
import re
from collections.abc import Sequence

from esbi.coverage.rouge import Subsequences
from esbi.coverage.terms import terms

EXTRACT_SENTENCES = 3

_ABBREVIATIONS = ("Dr", "Mr", "Mrs", "Ms", "Prof", "St", "Fig", "vs", "cf", "al", r"[A-Za-z]\.\w")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{short}\.)" for short in _ABBREVIATIONS)
# A stop with its closing quotes and citation marks; or a line's end before a gap or a bullet.
_SENTENCE_END = re.compile(
    rf"[.!?]{_NOT_ABBREVIATED}(?:[\"'”’)]|\[[\d, –-]+\])*\s++(?![a-z])|\n[^\S\n]*(?=[\n•*-])"
)


def split_sentences(text: str) -> list[str]:
    """The sentences that have a term."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text)]
    pieces = (text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True))
    return [piece.strip() for piece in pieces if terms(piece)]


def random_extract(sentences: Sequence[str], seed: str) -> str:
    size = min(EXTRACT_SENTENCES, len(sentences))
    chosen = random.Random(seed).sample(range(len(sentences)), size)
    return "\n\n".join(sentences[at] for at in sorted(chosen))


def ideal_extract(sentences: Sequence[str], target: str) -> str:
    chosen = ideal_sentences([terms(sentence) for sentence in sentences], terms(target))
    return "\n\n".join(sentences[at] for at in chosen)


def ideal_sentences(sentences: Sequence[Sequence[str]], target: Sequence[str]) -> tuple[int, ...]:
    """The positions of the three sentences that, in order, have the highest ROUGE-L F."""
    best = tuple(range(min(EXTRACT_SENTENCES, len(sentences))))
    if len(sentences) > EXTRACT_SENTENCES:
        search = _Search(sentences, target)
        while better := search.better_than(best):
            best = better
    return best


class _Search:
    """Branch and bound over extracts, in whole numbers and so exact.

    F is 2·common/total, where `common` is the length of the longest common subsequence and `total`
    that of extract and target together. An extract beats the best so far if its margin,
    common·best_total − total·best_common, is positive. A sentence adds to `common` no more than it
    has in common with the target alone, which bounds what it can add to the margin: its gain.
    """

    def __init__(self, sentences: Sequence[Sequence[str]], target: Sequence[str]) -> None:
        self._table = table = Subsequences(target)
        self._target_size = len(target)
        self._sizes = [len(sentence) for sentence in sentences]
        self._encoded = [table.encode(sentence) for sentence in sentences]
        self._alone = [self._common([at]) for at in range(len(sentences))]

    def _common(self, chosen: Sequence[int]) -> int:
        tokens = (token for at in chosen for token in self._encoded[at])
        return self._table.length(self._table.advance(self._table.first_row, tokens))

    def better_than(self, best: tuple[int, ...]) -> tuple[int, ...] | None:
        table, sizes = self._table, self._sizes
        best_common = self._common(best)
        best_total = self._target_size + sum(sizes[at] for at in best)
        gains = [
            common * best_total - size * best_common
            for common, size in zip(self._alone, sizes, strict=True)
        ]
        by_gain = sorted(range(len(gains)), key=gains.__getitem__, reverse=True)
        tried: dict[tuple[int, int, int], int] = {}

        def complete(chosen: tuple[int, ...], row: int, total: int) -> tuple[int, ...] | None:
            margin = table.length(row) * best_total - total * best_common
            wanted, last = EXTRACT_SENTENCES - len(chosen), chosen[-1] if chosen else -1
            if not wanted:
                return chosen if margin > 0 else None
            # An opening that stood the same, with at least these sentences left, led nowhere.
            if tried.get((wanted, row, total), len(sizes)) <= last:
                return None
            tried[wanted, row, total] = last
            margin += sum(gains[at] for at in by_gain[: wanted - 1])
            for at in by_gain:
                if margin + gains[at] <= 0:
                    break
                if at > last:
                    next_row = table.advance(row, self._encoded[at])
                    if found := complete((*chosen, at), next_row, total + sizes[at]):
                        return found
            return None

        return complete((), table.first_row, self._target_size)
