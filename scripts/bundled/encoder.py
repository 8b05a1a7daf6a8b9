"""A teacher in PyTorch, since the Chinese one has a tokenizer that no model file can hold."""

import copy
from collections.abc import Sequence
from itertools import batched

import numpy as np
import torch
import transformers

from tfsent.console import progress
from tfsent.data import Dataset
from tfsent.errors import TfsentError

MOST_TOKENS = 256
_OPENING_SHARE = 0.25
"""Of a longer text it reads the opening and the end, where verdicts gather."""
_TEXTS_AT_ONCE = 100_000
_TOKENS_PER_LABELLED_ROW = 256
_CPU_TOKENS_AT_ONCE = 1536


class Teacher:
    def __init__(
        self, model: str, classes: int, batch_size: int, seed: int, most_tokens: int = MOST_TOKENS
    ) -> None:
        transformers.set_seed(seed)
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.on_cpu, self.most_tokens = self.device.type == "cpu", most_tokens
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(model)
            self.model = transformers.AutoModelForSequenceClassification.from_pretrained(
                model,
                num_labels=classes,
                ignore_mismatched_sizes=True,
                attn_implementation="eager" if self.on_cpu else None,
            )
        except (OSError, ValueError) as error:
            raise TfsentError(f"Cannot load the encoder {model!r}: {error}") from error
        self.model.to(self.device)
        torch.backends.cuda.enable_cudnn_sdp(False)  # It would plan anew for every batch shape.
        self.has_bfloat16 = not self.on_cpu or torch.cpu._is_avx512_bf16_supported()
        self.batch_size, self.random = batch_size, np.random.default_rng(seed)

    def economize(self) -> None:
        """Without dropout, and with its lowest third frozen, it tunes faster on a CPU."""
        base = self.model.base_model
        for part in (base.embeddings, base.encoder.layer[: len(base.encoder.layer) // 3]):
            part.requires_grad_(False)
        for module in self.model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0.0

    def fit(self, dataset: Dataset, epochs: int, learning_rate: float) -> None:
        """AdamW with linear warm-up and decay, on hard or soft labels."""
        tokens = self._tokens(dataset.texts)
        lengths = np.array(list(map(len, tokens)))
        batches = [rows for _ in range(epochs) for rows in self._shuffled_batches(lengths)]
        optimizer = torch.optim.AdamW(self.model.parameters(), lr=learning_rate, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(
            optimizer, len(batches) // 10, len(batches)
        )
        weights = np.ones(len(dataset), np.float32) if dataset.weights is None else dataset.weights
        targets = torch.tensor(dataset.targets * (weights / weights.mean())[:, None])
        self.model.train()
        with progress("Fine-tuning", len(batches)) as advance:
            for rows in batches:
                wanted = targets[rows].to(self.device)
                with torch.autocast(self.device.type, torch.bfloat16, enabled=self.has_bfloat16):
                    logits = self._logits(self.model, [tokens[row] for row in rows])
                (-(wanted * logits.log_softmax(dim=1)).sum(dim=1).mean()).backward()
                torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                advance()

    @torch.no_grad()
    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        model = copy.deepcopy(self.model).eval()
        if self.has_bfloat16:
            model.bfloat16()
        at_once = _CPU_TOKENS_AT_ONCE if self.on_cpu else self.batch_size * _TOKENS_PER_LABELLED_ROW
        result = np.empty((len(texts), self.model.config.num_labels), np.float32)
        with progress("Labelling", -(-len(texts) // _TEXTS_AT_ONCE)) as advance:
            for first in range(0, len(texts), _TEXTS_AT_ONCE):
                tokens = self._tokens(texts[first : first + _TEXTS_AT_ONCE])
                # Batches of similar length spend little on padding.
                order = np.argsort([-len(each) for each in tokens], kind="stable")
                parts, done = [], 0
                while done < len(order):
                    count = at_once // _rounded(len(tokens[order[done]]))
                    parts.append(
                        self._logits(model, [tokens[row] for row in order[done : done + count]])
                    )
                    done += count
                result[first + order] = torch.cat(parts).softmax(dim=1).cpu().numpy()
                advance()
        return result

    def _shuffled_batches(self, lengths: np.ndarray) -> list[np.ndarray]:
        """Only loosely by length, so that a batch still mixes sources."""
        spread = 1.04 if self.on_cpu else 1.25
        order = np.argsort(lengths * self.random.uniform(1 / spread, spread, len(lengths)))
        batches = np.split(order, range(self.batch_size, len(order), self.batch_size))
        return [batches[at] for at in self.random.permutation(len(batches))]

    def _tokens(self, texts: Sequence[str]) -> list[list[int]]:
        longest = min(self.most_tokens, self.tokenizer.model_max_length)
        opening = int(longest * _OPENING_SHARE)
        backend = self.tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        encoded = (
            each.ids
            for part in batched(texts, _TEXTS_AT_ONCE)  # noqa: B911
            for each in backend.encode_batch_fast(part)
        )
        return [
            ids if len(ids) <= longest else ids[:opening] + ids[opening - longest :]
            for ids in encoded
        ]

    def _logits(self, model: torch.nn.Module, tokens: list[list[int]]) -> torch.Tensor:
        lengths = np.array(list(map(len, tokens)))
        mask = (
            np.arange(min(_rounded(lengths.max()), self.tokenizer.model_max_length))
            < lengths[:, None]
        )
        ids = np.full(mask.shape, self.tokenizer.pad_token_id or 0)
        ids[mask] = [token for row in tokens for token in row]
        inputs = (torch.from_numpy(each).to(self.device) for each in (ids, mask.astype(np.int64)))
        return model(next(inputs), attention_mask=next(inputs)).logits.float()


def _rounded(length: int) -> int:
    """oneDNN prepares its kernels anew for every shape that it meets."""
    return length + -length % (2 if length < 32 else 8)
