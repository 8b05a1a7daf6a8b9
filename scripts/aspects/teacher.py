"""A small encoder that tags as any of the labelled sets would. One core can afford it."""

import pickle
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from scripts.aspects.contrasts import Row
from scripts.aspects.pools import POOLS, TEACHERS, load
from scripts.aspects.rounding import round_products
from tfsent.console import progress
from tfsent.layers.tags import ROLES, read_tags, tag_targets
from tfsent.runtime.contract import SENTIMENTS

type Tagged = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A text's scores for each token, and the tokens' starts and ends."""

_TUNING_TOKENS, _READING_TOKENS = 400, 500
_RATE, _NEW_RATE, _FROZEN_SHARE = 1.2e-4, 1e-3, 4


class Teacher(nn.Module):
    def __init__(self, language: str) -> None:
        super().__init__()
        plan = TEACHERS[language]
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            plan.encoder, do_lower_case=True
        )
        self.reader = transformers.AutoModelForTokenClassification.from_pretrained(
            plan.encoder,
            num_labels=ROLES + len(SENTIMENTS),
            num_hidden_layers=plan.layers,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        self.habits = list(plan.epochs)
        self.habit_vectors = nn.Parameter(
            torch.zeros(len(plan.epochs), self.reader.config.hidden_size)
        )

    def tune(self, sets: dict[str, list[Row]], epochs: dict[str, float]) -> None:
        rows = [(self.habits.index(name), *row) for name in epochs for row in sets[name]]
        ids, places = self._tokens([text for _, text, _ in rows])
        habits = torch.tensor([habit for habit, _, _ in rows])
        targets = [
            torch.from_numpy(tag_targets(*where.T, spans, len(SENTIMENTS)))
            for where, (_, _, spans) in zip(places, rows, strict=True)
        ]
        # Each reading of a row falls at its own time, so that every set lasts to the end.
        every = np.array([epochs[self.habits[habit]] for habit in habits])
        times = (np.random.rand(len(rows), 1) + np.arange(int(every.max()) + 1)) / every[:, None]
        batches = []
        for start in np.arange(0, 1, 0.125):
            due = np.nonzero((start <= times) & (times < start + 0.125))[0]
            some = [due[x] for x in _batches([ids[row] for row in due], _TUNING_TOKENS, 0.1)]
            batches += random.sample(some, len(some))

        body = self.reader.base_model
        layers = body.encoder.layer[len(body.encoder.layer) // _FROZEN_SHARE :]
        new = [*self.reader.classifier.parameters(), self.habit_vectors]
        self.requires_grad_(False)
        trained = [each.requires_grad_() for each in (*layers.parameters(), *new)]
        groups = [{"params": layers.parameters()}, {"params": new, "lr": _NEW_RATE}]
        optimizer = torch.optim.AdamW(groups, _RATE, fused=True)
        steps = len(batches)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 15, steps)
        with progress("Tuning the teacher", steps) as advance:
            for batch in batches:
                logits = self._logits([ids[x] for x in batch], self.habit_vectors[habits[batch]])
                wanted = pad_sequence([targets[row] for row in batch], batch_first=True)
                (-(wanted * logits.log_softmax(-1).flatten(2)).sum() / _TUNING_TOKENS).backward()
                nn.utils.clip_grad_norm_(trained, 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                advance()

    @torch.no_grad()
    def tag(self, texts: list[str], habits: Sequence[str]) -> list[Tagged]:
        """As the mean of those sets would."""
        ids, places = self._tokens(texts)
        habit = self.habit_vectors[[self.habits.index(name) for name in habits]].mean(0, True)
        tagged: list = [None] * len(texts)
        for rows in _batches(ids, _READING_TOKENS):
            scores = self._logits([ids[row] for row in rows], habit).softmax(-1).flatten(2).numpy()
            for row, padded in zip(rows, scores, strict=True):
                tagged[row] = (padded[: len(ids[row])], *places[row].T)
        return tagged

    def _tokens(self, texts: list[str]) -> tuple[list[Tensor], list[np.ndarray]]:
        encoded = self.tokenizer.backend_tokenizer.encode_batch(texts)
        return [torch.tensor(x.ids) for x in encoded], [np.array(x.offsets) for x in encoded]

    def _logits(self, ids: list[Tensor], habits: Tensor) -> Tensor:
        """[texts, tokens, 2, 3]: of the roles, and of the labels."""
        given, body = pad_sequence(ids, batch_first=True), self.reader.base_model
        states = body.embeddings(given)
        barred = (given == 0)[:, None, None] * -1e4
        for depth, layer in enumerate(body.encoder.layer):
            if depth == len(body.encoder.layer) // _FROZEN_SHARE:
                states = states + habits[:, None]
            states = layer(states, barred)
        return self.reader.classifier(states).unflatten(2, (2, ROLES))


def _batches(ids: list[Tensor], tokens: int, jitter: float = 0) -> Iterator[np.ndarray]:
    """Rows of like length, with about that many tokens."""
    lengths = np.array(list(map(len, ids)))
    order = np.argsort(-lengths * np.random.uniform(1 - jitter, 1 + jitter, len(ids)))
    while len(order):
        rows, order = np.split(order, [tokens // lengths[order[0]] + 1])
        yield rows


def exact_f1(rows: Sequence[Row], tagged: Sequence[Tagged]) -> float:
    right = total = 0
    for (text, spans), tokens in zip(rows, tagged, strict=True):
        ends, scores = read_tags(*tokens, len(text) + 1)
        found = {(at, ends[at], scores[at].argmax()) for at in np.flatnonzero(ends)}
        right, total = right + len(found & set(map(tuple, spans))), total + len(found) + len(spans)
    return round(200 * right / total, 1)


def teach(work: Path, language: str) -> None:
    transformers.set_seed(0)
    corpus, teacher = load(work / f"{language}.json.xz"), Teacher(language)
    teacher.tune(corpus["train"], TEACHERS[language].epochs)
    torch.save(teacher.state_dict(), work / f"teacher_{language}.pt")
    _report(teacher, corpus)


def _report(teacher: Teacher, corpus: dict) -> None:
    for name in sorted(corpus["dev"].keys() & teacher.habits):
        rows = corpus["dev"][name][:500]
        print("Teacher's dev F1,", name, exact_f1(rows, teacher.tag([x for x, _ in rows], [name])))


def tag_pools(work: Path, language: str) -> None:
    corpus, teacher = load(work / f"{language}.json.xz"), Teacher(language)
    teacher.load_state_dict(torch.load(work / f"teacher_{language}.pt"))
    sample = [text for texts in corpus["pools"].values() for text in texts[:15]]
    round_products(teacher.reader.base_model, lambda: teacher.tag(sample, teacher.habits))
    _report(teacher, corpus)
    for pool in (each for each in POOLS if each.language == language):
        if not (path := work / f"tags_{pool.name}.pickle").exists():
            texts = corpus["pools"][pool.name]
            path.write_bytes(pickle.dumps((texts, teacher.tag(texts, pool.habits))))
