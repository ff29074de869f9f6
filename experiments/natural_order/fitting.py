"""Fits the networks that `esbi.terms.sources.human.natural_order.network` runs."""

from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from esbi.terms.sources.human.natural_order.features import OPTIONS, Inputs
from esbi.terms.sources.human.natural_order.network import HEADS

WORD_SIZE, HIDDEN_SIZE = 40, 160
EPOCHS, BATCH = 24, 128
RATE, DECAY = 4e-3, 0.1
DROP_INPUT, DROP_STATE = 0.3, 0.3


class Lessons(NamedTuple):
    table: np.ndarray
    inputs: Inputs
    grades: np.ndarray

    @classmethod
    def joined(cls, books: list["Lessons"]) -> "Lessons":
        starts = np.cumsum([0, *(len(book.table) for book in books)])
        shifted = [
            book.inputs._replace(words=book.inputs.words + start)
            for book, start in zip(books, starts, strict=False)
        ]
        return cls(
            np.vstack([book.table for book in books]),
            Inputs(*map(np.concatenate, zip(*shifted, strict=True))),
            np.vstack([book.grades for book in books]),
        )


class _Network(nn.Module):
    def __init__(self, lessons: Lessons) -> None:
        super().__init__()
        words, facts, support, _ = lessons.inputs
        self.word = nn.Linear(lessons.table.shape[1], WORD_SIZE)
        self.hidden = nn.Linear((words.shape[1] + 1) * WORD_SIZE + facts.shape[1], HIDDEN_SIZE)
        self.scores = nn.Linear(HIDDEN_SIZE, 2 * len(OPTIONS))
        self.trust = nn.Linear(HIDDEN_SIZE, 2 * support.shape[2])
        self.scores.bias.data[len(OPTIONS) :] = -4

    def forward(
        self, words: torch.Tensor, facts: torch.Tensor, support: torch.Tensor
    ) -> torch.Tensor:
        words = self.word(_thinned(words, DROP_INPUT)).relu()
        both = words[:, HEADS[0]] * words[:, HEADS[1]]
        state = _thinned(torch.cat([words.flatten(1), both, facts], 1), DROP_STATE)
        state = _thinned(self.hidden(state).relu(), DROP_STATE)
        trust = self.trust(state).view(len(state), 2, -1)
        return self.scores(state).view(len(state), 2, -1) + trust @ support.transpose(1, 2)


def _thinned(values: torch.Tensor, share: float) -> torch.Tensor:
    """Dropout; a step's words share one mask, which saves most of the random numbers."""
    shape = len(values), *[1] * (values.dim() - 2), values.shape[-1]
    return values * ((torch.rand(shape) > share) / (1 - share))


def _loss(scores: torch.Tensor, possible: torch.Tensor, grades: torch.Tensor) -> torch.Tensor:
    chances = scores[:, 0].masked_fill(~possible, -1e4).log_softmax(1)
    loss = functional.binary_cross_entropy_with_logits(
        scores[:, 1], (grades > 0).float(), possible.float(), reduction="sum"
    )
    for least, weight in ((1, 1), (2, 0.5)):
        right = chances.masked_fill(grades < least, -1e4).logsumexp(1)
        loss = loss - weight * right[(grades >= least).any(1)].sum()
    return loss / len(scores)


def _fit_one(lessons: Lessons, seed: int) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    table, grades = torch.from_numpy(lessons.table), torch.from_numpy(lessons.grades)
    words, facts, support, possible = map(torch.from_numpy, lessons.inputs)
    network = _Network(lessons)
    optimizer = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY, fused=True)
    batches = -(-len(grades) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, total_steps=EPOCHS * batches)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(grades)).split(BATCH):
            scores = network(table[words[rows]], facts[rows], support[rows])
            optimizer.zero_grad()
            _loss(scores, possible[rows], grades[rows]).backward()
            optimizer.step()
            schedule.step()
    return {name: values.detach().numpy().T for name, values in network.named_parameters()}


def fit(lessons: Lessons, count: int) -> dict[str, np.ndarray]:
    """The weights of `count` networks, each from another start."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    networks = [_fit_one(lessons, seed) for seed in range(count)]
    return {
        name: np.stack([network[name] for network in networks]).astype(np.float16)
        for name in networks[0]
    }
