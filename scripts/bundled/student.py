"""The default sentence model in PyTorch, weight for weight. A test holds it to the Keras one."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

REACH, PHRASE, SUM_SCALE = 60.0, 3, 0.25
UNITS_LOST, WORDS_LOST = 0.03, 0.1
DROPOUT = 0.05


class Student(nn.Module):
    """From units and words to three logits, and one for whether it can read the text."""

    def __init__(self, table: np.ndarray, filters: int, hidden: int, dense: int) -> None:
        super().__init__()
        start = torch.tensor(table, dtype=torch.float32)
        self.embedding = nn.Embedding.from_pretrained(start, freeze=False, padding_idx=0)
        self.phrases = nn.Linear(PHRASE * table.shape[1], filters, bias=False)
        self.forget, self.update = (nn.Linear(filters, hidden, bias=False) for _ in range(2))
        self.gate, self.query = nn.Linear(hidden, filters), nn.Linear(hidden, filters, bias=False)
        self.conv_3 = nn.Linear(PHRASE * filters, filters, bias=False)
        self.hidden = nn.Linear(2 * filters + hidden, dense)
        self.classifier, self.readable = nn.Linear(dense, 3), nn.Linear(dense, 1)

    def forward(self, units: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
        phrases = convolve(self.phrases, self.embed(units, words))
        states = scan(self.forget(phrases).relu(), self.update(phrases))
        gates = (self.gate(states) + self.query(states[:, -1:])).sigmoid()
        gated = (SUM_SCALE * (gates * phrases).sum(dim=1)).tanh()
        return self.answer([convolve(self.conv_3, phrases).amax(dim=1), gated, states[:, -1]])

    def embed(self, units: torch.Tensor, words: torch.Tensor) -> torch.Tensor:
        if self.training:
            draws = torch.rand(units.shape, device=units.device)
            units = torch.where(draws < UNITS_LOST, units.clamp(max=1), units)
            words = words * (draws >= WORDS_LOST)
        vectors = self.embedding(torch.stack([units, words])).sum(dim=0)
        return functional.pad(functional.dropout(vectors, DROPOUT, self.training), (0, 0, 1, 4))

    def answer(self, parts: list[torch.Tensor]) -> torch.Tensor:
        features = self.hidden(torch.cat(parts, dim=1)).relu()
        return torch.cat([self.classifier(features), self.readable(features)], dim=1)

    def weights(self) -> dict[str, np.ndarray]:
        """Named and shaped as Keras has them."""
        weights = {}
        for name, values in self.state_dict().items():
            (layer, kind), array = name.split("."), values.cpu().numpy()
            if layer == "embedding":
                kind = "embeddings"
            elif kind == "weight":
                taps = [PHRASE] if layer in ("phrases", "conv_3") else []
                kind, array = "kernel", array.T.reshape(*taps, -1, len(array))
            weights[f"{layer}/{kind}"] = np.ascontiguousarray(array)
        return weights


def convolve(layer: nn.Linear, x: torch.Tensor) -> torch.Tensor:
    """As one product, since cuDNN would plan anew for every length."""
    count = x.shape[1] - PHRASE + 1
    return layer(torch.cat([x[:, at : at + count] for at in range(PHRASE)], dim=2)).relu()


def scan(forget: torch.Tensor, update: torch.Tensor) -> torch.Tensor:
    total = forget.cumsum(dim=1).clamp(max=2 * REACH) - REACH
    return ((total.exp() * update).cumsum(dim=1) * (-total).exp()).tanh()
