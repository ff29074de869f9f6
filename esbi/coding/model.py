"""Training a coder by any method, using it, and keeping it in a file."""

import io
import zipfile
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.lib.npyio import NpzFile

from esbi.coding.baselines import Baseline
from esbi.coding.boosted import Boosted
from esbi.coding.scheme import Scheme, with_ancestors
from esbi.coding.storage import from_arrays, to_arrays
from esbi.core.errors import DataError
from esbi.core.files import read_bytes, replacing
from esbi.core.progress import Progress, silent
from esbi.core.words import WORD
from esbi.vocabulary import Vocabulary

Method = Literal["default", "flat", "hierarchical"]

MAX_DOCUMENTS_TIMES_CODES = 100_000_000
_MAX_UNPACKED_BYTES = 4_000_000_000
_FORMAT = 1
_TEXTS_AT_ONCE = 500


@dataclass(frozen=True)
class Coder:
    scheme: Scheme
    classifier: Boosted | Baseline
    sections: list[str]
    """Those that it was trained on; empty for all."""

    @classmethod
    def train(
        cls,
        texts: Sequence[str],
        codes: Sequence[Collection[str]],
        vocabulary: Vocabulary,
        method: Method = "default",
        levels: int | None = None,
        sections: Sequence[str] = (),
        progress: Progress = silent,
    ) -> "Coder":
        """Every code is in the vocabulary. With `levels`, only the top levels are predicted."""
        used = {code for its in codes for code in its}
        _check_size(texts, len(with_ancestors(used, vocabulary)))
        scheme = Scheme.of(vocabulary, used, levels)
        given = scheme.matrix(codes)
        classifier: Boosted | Baseline
        if method == "default":
            concepts = [vocabulary[code] for code in scheme.codes]
            classifier = Boosted.learn(texts, given, scheme, concepts, progress)
        else:
            classifier = Baseline.learn(texts, given, scheme, method == "hierarchical", progress)
        return cls(scheme, classifier, list(sections))

    @property
    def expected_f(self) -> float | None:
        """Micro F in cross-validation on the training documents, where that was measured."""
        return self.classifier.expected_f if isinstance(self.classifier, Boosted) else None

    def predict(self, texts: Sequence[str], progress: Progress = silent) -> list[list[str]]:
        """Each text's codes with their ancestors, the broadest first."""
        codes = []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            progress("Coding", start / len(texts))
            chosen = self.classifier.predict(texts[start : start + _TEXTS_AT_ONCE], self.scheme)
            rows = self.scheme.closed(chosen).tolil().rows
            codes += [[self.scheme.codes[at] for at in row] for row in rows]
        return codes

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = dict(to_arrays(self, "coder"))
        with replacing(path) as aside, aside.open("wb") as file:
            np.savez_compressed(file, format=_FORMAT, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Coder":
        file = io.BytesIO(read_bytes(path, _MAX_UNPACKED_BYTES))
        remedy = "Name a file made by “esbi coding train”, or train it again."
        try:
            with zipfile.ZipFile(file) as archive, NpzFile(file, allow_pickle=False) as arrays:
                if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
                    raise DataError("The model unpacks to over 4 GB.", remedy, path)
                if arrays["format"] != _FORMAT:
                    raise DataError("Another version of ESBI made this model.", remedy, path)
                return from_arrays(arrays, "coder", cls)
        except (KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise DataError(
                "This is not a coding model, or it is damaged.", remedy, path
            ) from error


def _check_size(texts: Sequence[str], codes: int) -> None:
    if not codes:
        raise DataError("No training document has a code.", "Give their codes with --codes.")
    if sum(1 for text in texts if WORD.search(text)) < 2:
        raise DataError("Training needs two or more documents with text.", "Add documents.")
    if len(texts) * codes > MAX_DOCUMENTS_TIMES_CODES:
        problem = (
            f"{len(texts):,} documents times {codes:,} codes is over the limit of "
            f"{MAX_DOCUMENTS_TIMES_CODES:,}."
        )
        raise DataError(problem, "Choose fewer documents with --ids.")
