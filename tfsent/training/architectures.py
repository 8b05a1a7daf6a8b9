"""What differs between architectures once a run exists: its Keras model and its tokenizer."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from tfsent.models.recipe import Recipe


class Encoder(Protocol):
    """Turns text into a model's inputs, by running the ops that the model file holds."""

    def encode(
        self, texts: Sequence[str], aspects: Sequence[str] | None = None
    ) -> dict[str, list[np.ndarray]]:
        """By input name, an unpadded int32 vector for each text. Each text fits one window."""

    def to_bytes(self) -> bytes: ...


def load_encoder(recipe: Recipe, content: bytes) -> Encoder:
    from tfsent.text.pair_tokenizers import MentionTokenizer, PieceTokenizer
    from tfsent.text.tokenizer import Tokenizer

    if recipe.arch == "albert-bigru":
        return PieceTokenizer.from_bytes(content)
    if recipe.arch == "light-bigru":
        return MentionTokenizer.from_bytes(content)
    return Tokenizer.from_bytes(content)


def build_model(recipe: Recipe, encoder: Any, labels: Sequence[str]) -> Any:
    """A functional model from zero-padded inputs to logits; its last weights are `classifier`."""
    from tfsent.models.albert_bigru import build_albert_bigru
    from tfsent.models.light_bigru import build_light_bigru
    from tfsent.models.mc_ggru import build_mc_ggru

    if recipe.arch == "albert-bigru":
        return build_albert_bigru(recipe, labels)
    if recipe.arch == "light-bigru":
        return build_light_bigru(recipe, len(encoder.lexicon), labels)
    return build_mc_ggru(recipe, len(encoder.lexicon), labels)
