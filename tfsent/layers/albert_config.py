"""The shape of an ALBERT."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AlbertConfig:
    """The fields of a Hugging Face `config.json` that shape the network."""

    vocab_size: int
    embedding_size: int
    hidden_size: int
    intermediate_size: int
    num_attention_heads: int
    num_hidden_layers: int
    max_position_embeddings: int
    hidden_act: str = "gelu_new"
    layer_norm_eps: float = 1e-12

    @property
    def approximate_gelu(self) -> bool:
        return self.hidden_act != "gelu"
