"""A Hugging Face encoder with a classification head."""

from collections.abc import Sequence

import numpy as np
import torch
import transformers
from rich.console import Console
from rich.progress import track

from tfsent.data import Dataset
from tfsent.errors import TfsentError

MOST_TOKENS = 256


class Teacher:
    def __init__(self, model: str, classes: int, batch_size: int, seed: int) -> None:
        transformers.set_seed(seed)
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(model)
            self.model = transformers.AutoModelForSequenceClassification.from_pretrained(
                model, num_labels=classes, ignore_mismatched_sizes=True
            )
        except (OSError, ValueError) as error:
            raise TfsentError(
                f"Cannot load the encoder {model!r}: {error}\n"
                "Give --model a Hugging Face model name, or a folder that holds one."
            ) from error
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.model.to(self.device)
        self.batch_size = batch_size

    def fit(self, dataset: Dataset, epochs: int, learning_rate: float) -> None:
        """AdamW with linear warm-up and decay, on hard or soft labels."""
        batches = [
            rows
            for _ in range(epochs)
            for rows in torch.randperm(len(dataset)).split(self.batch_size)
        ]
        optimizer = torch.optim.AdamW(self.model.parameters(), lr=learning_rate)
        schedule = transformers.get_linear_schedule_with_warmup(
            optimizer, len(batches) // 10, len(batches)
        )
        targets = torch.tensor(dataset.targets)
        weights = torch.ones(len(dataset))
        if dataset.weights is not None:
            weights = torch.tensor(dataset.weights / dataset.weights.mean())
        self.model.train()
        for rows in track(batches, "Fine-tuning", console=Console(stderr=True)):
            logits = self._logits([dataset.texts[row] for row in rows.tolist()])
            losses = torch.nn.functional.cross_entropy(logits, targets[rows], reduction="none")
            (losses * weights[rows]).mean().backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    @torch.inference_mode()
    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        self.model.eval()
        result = torch.empty(len(texts), self.model.config.num_labels)
        # Batches of similar length spend little on padding.
        batches = torch.tensor([len(text) for text in texts]).argsort().split(self.batch_size)
        for rows in track(batches, "Labelling", console=Console(stderr=True)):
            result[rows] = self._logits([texts[row] for row in rows.tolist()]).softmax(dim=1)
        return result.numpy()

    def _logits(self, texts: list[str]) -> torch.Tensor:
        longest = min(MOST_TOKENS, self.tokenizer.model_max_length)
        tokens = self.tokenizer(
            texts, padding=True, truncation=True, max_length=longest, return_tensors="pt"
        )
        return self.model(**tokens.to(self.device)).logits.float().cpu()
