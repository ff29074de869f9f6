"""The two baselines of CLEF eHealth 2019 Task 1: TF-IDF and one linear SVM per code.

Both keep scikit-learn's defaults, as the task's organisers did.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from esbi.coding.arrays import Array, ones_at
from esbi.coding.scheme import Scheme
from esbi.core.errors import DataError
from esbi.core.progress import Progress


@dataclass(frozen=True)
class Baseline:
    hierarchical: bool
    """Whether a code is trained on, and predicted for, only the documents under a parent of it."""
    words: list[str]
    idf: Array
    codes: Array
    weights: Array
    """A row for each word and a column for each of `codes`."""
    intercepts: Array

    @classmethod
    def learn(
        cls,
        texts: Sequence[str],
        given: csr_array,
        scheme: Scheme,
        hierarchical: bool,
        progress: Progress,
    ) -> "Baseline":
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.svm import LinearSVC

        vectorizer = TfidfVectorizer()
        if not any(map(vectorizer.build_analyzer(), texts)):
            raise DataError("No text has a word of two letters.", "Use the default method.")
        rows = vectorizer.fit_transform(texts)
        by_code = scheme.closed(given).T.tocsr()
        codes = np.flatnonzero(scheme.predicted & (by_code.sum(axis=1) > 0))
        weights = np.zeros((rows.shape[1], len(codes)), np.float32)
        intercepts = np.zeros(len(codes), np.float32)
        for at, code in enumerate(codes):
            progress("Training a classifier for each code", at / len(codes))
            parents = scheme.parents[[code]].indices if hierarchical else []
            documents = np.unique(by_code[parents].indices) if len(parents) else slice(None)
            has_code = by_code[[code]].toarray()[0, documents] > 0
            if has_code.all():
                intercepts[at] = 1
                continue
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                svm = LinearSVC(random_state=0).fit(rows[documents], has_code)
            weights[:, at], intercepts[at] = svm.coef_[0], svm.intercept_[0]
        words = vectorizer.get_feature_names_out().tolist()
        return cls(hierarchical, words, vectorizer.idf_, codes, weights, intercepts)

    def predict(self, texts: Sequence[str], scheme: Scheme) -> csr_array:
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer(vocabulary=self.words)
        vectorizer.idf_ = self.idf
        chosen = vectorizer.transform(texts).astype(np.float32) @ self.weights + self.intercepts > 0
        if self.hierarchical:
            for at, parents in enumerate(scheme.parents[self.codes][:, self.codes].tolil().rows):
                if parents:
                    chosen[:, at] &= chosen[:, parents].any(axis=1)
        document, column = np.nonzero(chosen)
        return ones_at(document, self.codes[column], (len(texts), len(scheme.codes)))
