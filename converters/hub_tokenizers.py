"""The tokenizer of a Hugging Face model, if a model file can hold it."""

import base64
from typing import Any

from tfsent.errors import TfsentError
from tfsent.hub import optional_file, read_json
from tfsent.text.pieces import Pieces
from tfsent.text.subword_ops import Vocabulary
from tfsent.text.word_pieces import WordPieces

_CLASSES = ("Bert", "DistilBert", "Albert", "PreTrained", "TokenizersBackend", "")
_SPECIAL = {"cls_token": "[CLS]", "sep_token": "[SEP]", "unk_token": "[UNK]"}
_SETTINGS = {
    "lowercase": ("do_lower_case", "lowercase"),
    "strip_accents": ("strip_accents", "strip_accents"),
    "chinese_apart": ("tokenize_chinese_chars", "handle_chinese_chars"),
}
"""As `tokenizer_config.json` names each, and as `tokenizer.json` does. The first wins."""


def load_vocabulary(source: str) -> Vocabulary:
    settings, whole, added = (
        read_json(optional_file(source, name))
        for name in ("tokenizer_config.json", "tokenizer.json", "added_tokens.json")
    )
    named = settings.get("tokenizer_class") or ""
    if named.removesuffix("Fast").removesuffix("Tokenizer") not in _CLASSES:
        raise _unsupported(source, f"a {named}")
    listed = [*whole.get("added_tokens", ()), *settings.get("added_tokens_decoder", {}).values()]
    special = {each["content"] for each in listed if each.get("special")}
    if words := ({each["content"] for each in listed} | added.keys()) - special:
        raise _unsupported(source, f"tokens added to its vocabulary, such as {min(words)!r:.30}")
    try:
        if "continuing_subword_prefix" in whole.get("model", ()) and "merges" not in whole["model"]:
            return _word_pieces(source, settings, whole)
        if not whole and (listing := optional_file(source, "vocab.txt")):
            tokens = listing.read_text(encoding="utf-8").removesuffix("\n").split("\n")
            return _checked(source, settings, {}, tuple(map(str.rstrip, tokens)))
        return _pieces(source, settings, whole)
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise TfsentError(
            f"The tokenizer of {source} is damaged ({type(error).__name__}: {error!s:.80})."
            " Copy its files again."
        ) from error


def _word_pieces(source: str, settings: dict[str, Any], whole: dict[str, Any]) -> WordPieces:
    model, normalizer = whole["model"], whole["normalizer"] or {}
    steps = normalizer.get("type"), (whole["pre_tokenizer"] or {}).get("type")
    usual = normalizer.get("clean_text") and model["continuing_subword_prefix"] == "##"
    if steps != ("BertNormalizer", "BertPreTokenizer") or not usual:
        raise _unsupported(source, "a WordPiece tokenizer that does not normalize as BERT's does")
    by_id = {index: token for token, index in model["vocab"].items()}
    tokens = tuple(by_id.get(index, "") for index in range(max(by_id) + 1))
    longest_word = model["max_input_chars_per_word"]
    return _checked(source, settings, normalizer, tokens, longest_word=longest_word)


def _checked(
    source: str,
    settings: dict[str, Any],
    normalizer: dict[str, Any],
    tokens: tuple[str, ...],
    **fields: Any,
) -> WordPieces:
    for field, (first, second) in _SETTINGS.items():
        if first in settings or second in normalizer:
            fields[field] = settings.get(first, normalizer.get(second))
    given = (settings.get(name) or usual for name, usual in _SPECIAL.items())
    start, separator, unknown = (x["content"] if isinstance(x, dict) else x for x in given)
    if lacking := {start, separator, unknown} - {*tokens}:
        raise _unsupported(source, f"a vocabulary without {min(lacking)}")
    return WordPieces(tokens, (start, separator, unknown), **fields)


def _pieces(source: str, settings: dict[str, Any], whole: dict[str, Any]) -> Pieces:
    if whole and not isinstance(whole["model"]["vocab"], list):
        raise _unsupported(source, f"a {whole['model'].get('type', 'BPE')} tokenizer")
    if file := optional_file(source, "spiece.model"):
        pieces = Pieces(file.read_bytes())
    elif whole:
        pieces = Pieces(_as_sentencepiece(whole))
    else:
        raise TfsentError(
            f"{source} has no tokenizer.json, vocab.txt or spiece.model."
            " Save its tokenizer there too, with `tokenizer.save_pretrained`."
        )
    is_uncased = settings.get("do_lower_case", True) and not settings.get("keep_accents")
    if not is_uncased or pieces.processor.piece_to_id("<pad>") or pieces.unknown in pieces.markers:
        raise _unsupported(source, "a SentencePiece tokenizer other than ALBERT's uncased one")
    return pieces


def _as_sentencepiece(whole: dict[str, Any]) -> bytes:
    """Transformers 5 saves no `spiece.model`."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    model, kinds = ModelProto(), ModelProto.SentencePiece
    special = {each["content"] for each in whole["added_tokens"]}
    for piece, score in whole["model"]["vocab"]:
        kind = kinds.CONTROL if piece in special else kinds.NORMAL
        model.pieces.add(piece=piece, score=score, type=kind)
    model.pieces[whole["model"]["unk_id"]].type = kinds.UNKNOWN
    for step in (whole["normalizer"] or {}).get("normalizers", ()):
        if characters := step.get("precompiled_charsmap"):
            model.normalizer_spec.precompiled_charsmap = base64.b64decode(characters)
    return model.SerializeToString()


def _unsupported(source: str, what: str) -> TfsentError:
    return TfsentError(
        f"{source} has {what}, which a model file cannot hold."
        " Use a model with BERT's WordPiece tokenizer, cased or not, or with ALBERT's."
    )
