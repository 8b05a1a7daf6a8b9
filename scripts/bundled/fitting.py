"""Fits a PyTorch student to millions of lessons, which takes a GPU minutes."""

import multiprocessing
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np
import torch
from torch.nn import functional

from scripts.bundled.lessons import NEGATIVE, POSITIVE
from tfsent.console import progress
from tfsent.text.tokenizer import Tokenizer

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
TEMPERATURE = 2.0
_WARM_UP = 0.04
_TEXTS_PER_JOB = 20_000

type Column = tuple[np.ndarray, np.ndarray]
"""Every text's ids, end to end, and how many each has."""


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    seed: int = 0


class Ids:
    """The units and words of many texts, on the device."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.lengths = [lengths for _, lengths in columns]
        self._on_device = [
            [
                torch.from_numpy(each).to(DEVICE)
                for each in (np.append(flat, 0).astype(np.int32), counts.cumsum() - counts, counts)
            ]
            for flat, counts in columns
        ]

    def batches(self, size: int, rng: np.random.Generator) -> list[np.ndarray]:
        """Rows of like length."""
        order = np.argsort((self.lengths[0] + 1) * rng.uniform(0.9, 1.1, len(self.lengths[0])))
        batches = np.array_split(order, -(-len(order) // size))
        return [batches[at] for at in rng.permutation(len(batches))]

    def padded(self, rows: np.ndarray) -> list[torch.Tensor]:
        chosen, grids = torch.from_numpy(rows).to(DEVICE, non_blocking=True), []
        for lengths, (flat, starts, counts) in zip(self.lengths, self._on_device, strict=True):
            steps = torch.arange(max(1, lengths[rows].max()), device=DEVICE)
            places = torch.where(steps < counts[chosen, None], starts[chosen, None] + steps, -1)
            grids.append(flat[places])
        return grids


def encode(tokenizer: Tokenizer, texts: Sequence[str]) -> list[Column]:
    jobs = batched(texts, _TEXTS_PER_JOB)  # noqa: B911
    with multiprocessing.get_context("fork").Pool(None, _keep, [tokenizer]) as pool:
        parts = list(pool.imap(_encode, jobs))
    return [
        (np.concatenate([p[name][0] for p in parts]), np.concatenate([p[name][1] for p in parts]))
        for name in (0, 1)
    ]


def fit(
    model: torch.nn.Module, ids: Ids, targets: np.ndarray, weights: np.ndarray, plan: Schedule
) -> None:
    """Match the softened probabilities, and positive against negative whatever neutral has.

    A row of zeros in `targets` is an unreadable text, which the model's fourth output tells.
    """
    torch.manual_seed(plan.seed)
    torch.set_float32_matmul_precision("high")
    rng, polar = np.random.default_rng(plan.seed), slice(NEGATIVE, None, POSITIVE - NEGATIVE)
    softened = torch.from_numpy(np.log(targets + 1e-6) / TEMPERATURE).to(DEVICE)
    is_readable = torch.from_numpy(targets.any(axis=1)).float().to(DEVICE)
    shares = torch.from_numpy(weights / weights.mean()).to(DEVICE)
    steps = plan.epochs * -(-len(targets) // plan.batch_size)
    optimizer = torch.optim.AdamW(
        model.parameters(), plan.learning_rate, (0.9, 0.99), 1e-8, plan.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda at: min((at + 1) / steps / _WARM_UP, (1 - at / steps) / (1 - _WARM_UP))
    )
    model.train()
    with progress("Distilling", steps) as advance:
        for _ in range(plan.epochs):
            for rows in ids.batches(plan.batch_size, rng):
                logits, readable = model(*ids.padded(rows)).split([3, 1], dim=1)
                chosen = torch.from_numpy(rows).to(DEVICE, non_blocking=True)
                wanted, can_read = softened[chosen], is_readable[chosen]
                verdicts = sum(
                    functional.cross_entropy(
                        logits[:, part] / TEMPERATURE,
                        wanted[:, part].softmax(dim=1),
                        reduction="none",
                    )
                    for part in (slice(None), polar)
                )
                reading = functional.binary_cross_entropy_with_logits(
                    readable[:, 0], can_read, reduction="none"
                )
                ((verdicts * can_read + reading) * shares[chosen]).mean().backward()
                torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                advance()
    model.eval()


_tokenizer: Tokenizer


def _keep(tokenizer: Tokenizer) -> None:
    global _tokenizer
    _tokenizer = tokenizer


def _encode(texts: Sequence[str]) -> list[Column]:
    return [
        (np.concatenate(rows), np.fromiter(map(len, rows), np.int64))
        for rows in _tokenizer.encode(texts).values()
    ]
