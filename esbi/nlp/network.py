"""Runs the network of spaCy's small pipelines in NumPy, on all cores.

The tags are spaCy's own. The time is saved by embedding each word type once, and by doing the
convolutions as large matrix products, during which NumPy lets other threads run.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from esbi.core.build import Ints
from esbi.core.progress import Progress

if TYPE_CHECKING:
    from spacy.language import Language

STAGE = "Tagging the words"

_BLOCK_TOKENS = 1024
_Floats = NDArray[np.float32]


def fits(config: Any) -> bool:
    """Whether a pipeline is built as this module expects."""
    try:
        tok2vec, tagger = (config["components"][name]["model"] for name in ("tok2vec", "tagger"))
        return bool(
            config["nlp"]["lang"] == "en"
            and config["nlp"]["tokenizer"]["@tokenizers"] == "spacy.Tokenizer.v1"
            and tagger["@architectures"] == "spacy.Tagger.v2"
            and tagger["tok2vec"]["@architectures"] == "spacy.Tok2VecListener.v1"
            and tok2vec["@architectures"] == "spacy.Tok2Vec.v2"
            and tok2vec["embed"]["@architectures"] == "spacy.MultiHashEmbed.v2"
            and not tok2vec["embed"]["include_static_vectors"]
            and tok2vec["encode"]["@architectures"] == "spacy.MaxoutWindowEncoder.v2"
            and tok2vec["encode"]["window_size"] == 1
        )
    except KeyError:
        return False


def _layers(model: Any, name: str) -> list[Any]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


class _Maxout:
    """thinc's Maxout and the LayerNorm after it. Arrays have a column for each token."""

    def __init__(self, maxout: Any, norm: Any) -> None:
        weights = maxout.get_param("W").transpose(1, 0, 2)
        self._pieces = len(weights)
        self._weights = weights.reshape(-1, weights.shape[2])
        self._bias = maxout.get_param("b").T.reshape(-1, 1)
        self._gain, self._shift = (norm.get_param(name)[:, None] for name in "Gb")

    def __call__(self, inputs: _Floats) -> _Floats:
        pieces = self._weights @ inputs
        pieces += self._bias
        best = pieces.reshape(self._pieces, -1, inputs.shape[1]).max(axis=0)
        best -= best.mean(axis=0)
        best /= np.sqrt(np.einsum("ij,ij->j", best, best) / len(best) + 1e-8)
        best *= self._gain
        best += self._shift
        return best


def _maxouts(model: Any) -> list[_Maxout]:
    return list(map(_Maxout, _layers(model, "maxout"), _layers(model, "layernorm")))


class Network:
    def __init__(self, nlp: "Language") -> None:
        components: dict[str, Any] = dict(nlp.pipeline)
        tok2vec, tagger = components["tok2vec"], components["tagger"]
        embed, encode = (tok2vec.model.get_ref(name) for name in ("embed", "encode"))
        self.attributes: list[str] = _layers(embed, "extract_features")[0].attrs["columns"]
        self.labels: list[str] = list(tagger.labels)
        self._tables = _layers(embed, "hashembed")
        [self._mix] = _maxouts(embed)
        self._convolutions = _maxouts(encode)
        softmax = tagger.model.get_ref("softmax")
        self._weights, self._bias = softmax.get_param("W"), softmax.get_param("b")[:, None]

    def tag(
        self, features: NDArray[np.uint64], types: Ints, passages: Ints, progress: Progress
    ) -> NDArray[np.uint8]:
        """Each token's position in `labels`, given its row of `features` and its passage."""
        # Like spaCy, keep passages apart by as many zero vectors as the network can see across.
        reach = len(self._convolutions)
        slots = np.arange(len(types)) + reach * (passages + 1)
        stream = np.full(slots[-1] + 1 + reach, len(features))
        stream[slots] = types
        starts = range(0, len(stream) - 2 * reach, _BLOCK_TOKENS)
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(os.cpu_count()) as pool:
            parts = np.array_split(features, len(features) // _BLOCK_TOKENS + 1)
            embedded = list(pool.map(self._embed, parts))
            vectors = np.vstack([*embedded, np.zeros_like(embedded[0][:1])])
            del embedded

            def tag_block(start: int) -> NDArray[np.uint8]:
                return self._tag_block(vectors[stream[start : start + _BLOCK_TOKENS + 2 * reach]])

            blocks = []
            try:
                for block in pool.map(tag_block, starts):
                    blocks.append(block)
                    if len(blocks) % 8 == 1:
                        progress(STAGE, len(blocks) / len(starts))
            finally:
                pool.shutdown(cancel_futures=True)
        return np.concatenate(blocks)[slots - reach]

    def _embed(self, features: NDArray[np.uint64]) -> _Floats:
        rows = [table.predict(features[:, table.attrs["column"]]) for table in self._tables]
        return np.ascontiguousarray(self._mix(np.hstack(rows).T).T)

    def _tag_block(self, vectors: _Floats) -> NDArray[np.uint8]:
        """Each convolution uses up one token at either end."""
        state = np.ascontiguousarray(vectors.T)
        for convolution in self._convolutions:
            middle = state[:, 1:-1]
            state = convolution(np.vstack([state[:, :-2], middle, state[:, 2:]]))
            state += middle
        return (self._weights @ state + self._bias).argmax(axis=0).astype(np.uint8)
