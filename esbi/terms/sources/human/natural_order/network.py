"""The ranking model: a few small networks, trained by `experiments/natural_order/train.py`."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from esbi.core.files import resource
from esbi.terms.sources.human.natural_order.features import OPTIONS, Inputs
from esbi.terms.sources.human.natural_order.usage import Floats

HEADS = 1, 4
"""Which of a step's words are the heads of the phrase so far and of the part."""


class Networks:
    """Each array of weights has a first axis for the networks."""

    def __init__(self, weights: Mapping[str, np.ndarray]) -> None:
        self._weights = {name: array.astype(np.float32) for name, array in weights.items()}
        self.calibration = self._weights.pop("calibration", np.zeros(0, np.float32))

    def _layer(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"][:, None]

    def encode(self, table: Floats) -> Floats:
        return np.maximum(self._layer("word", table), 0)

    def judge(self, encoded: Floats, inputs: Inputs) -> tuple[Floats, Floats]:
        """For each step and option, the chance that it is the best, and that it will do."""
        count, steps = len(encoded), len(inputs.words)
        words = encoded[:, inputs.words]
        facts = np.broadcast_to(inputs.facts, (count, *inputs.facts.shape))
        both = words[:, :, HEADS[0]] * words[:, :, HEADS[1]]
        state = np.concatenate([words.reshape(count, steps, -1), both, facts], axis=2)
        state = np.maximum(self._layer("hidden", state), 0)
        scores = self._layer("scores", state).reshape(count, steps, 2, len(OPTIONS))
        trust = self._layer("trust", state).reshape(count, steps, 2, -1)
        scores += trust @ inputs.support.transpose(0, 2, 1)
        best = (
            np.exp(scores[:, :, 0] - scores[:, :, 0].max(axis=2, keepdims=True)) * inputs.possible
        )
        best /= best.sum(axis=2, keepdims=True) + 1e-30
        will_do = np.exp(-np.logaddexp(0, -scores[:, :, 1])) * inputs.possible
        return best.mean(axis=0), will_do.mean(axis=0)


@cache
def shipped_networks() -> Networks:
    with np.load(resource("natural_order", "networks.npz")) as file:
        return Networks(dict(file))
