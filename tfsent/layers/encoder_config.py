"""The shape of a BERT, a DistilBERT or an ALBERT."""

import re
from dataclasses import dataclass

DENSE_LAYERS = ("project", "merge", "expand", "contract")
TABLES = ("pieces", "positions", "segments")


@dataclass(frozen=True)
class EncoderConfig:
    """The fields that shape the network, most of them named as in BERT's `config.json`."""

    vocab_size: int
    embedding_size: int
    hidden_size: int
    intermediate_size: int
    num_attention_heads: int
    num_hidden_layers: int
    max_position_embeddings: int
    hidden_act: str = "gelu_new"
    layer_norm_eps: float = 1e-12
    shared: bool = True
    """Whether it is an ALBERT: its embeddings are widened, and its layers are all one."""
    pooler: str = ""
    """The activation of a dense layer on `[CLS]`. Without one, the mean token is classified."""

    @property
    def approximate_gelu(self) -> bool:
        return self.hidden_act != "gelu"

    def suffix(self, layer: int) -> str:
        """What ends the names of that layer's weights."""
        return "" if self.shared else f"_{layer}"


def depth_of(weight: str) -> int | None:
    """The layer of the encoder that a weight is in, if it is in one alone."""
    found = re.search(r"_(\d+)(_in|_out)?/", weight)
    return int(found[1]) if found else None
