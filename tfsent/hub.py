"""Files of a Hugging Face model, from a folder or from the hub."""

import json
import logging
import re
from pathlib import Path
from typing import Any

from tfsent.errors import TfsentError


def names_model(source: str) -> bool:
    """Whether it is a model's folder, or is no path here and could be a name on the hub."""
    path = Path(source)
    if path.exists():
        return any((path / name).exists() for name in ("config.json", "model.safetensors"))
    is_name = re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", path.as_posix(), re.ASCII)
    return bool(is_name) and not Path(path.parts[0]).exists()


def model_file(source: str, *names: str) -> Path:
    """The first of `names` that the model has."""
    found, failure = _first(source, names)
    if failure:
        raise _not_fetched(source, failure) from failure
    if found is None:
        raise TfsentError(f"{source} has no {' or '.join(names)}. Give a model that has one.")
    return found


def optional_file(source: str, name: str) -> Path | None:
    """For a model that has already been reached."""
    from huggingface_hub import errors

    found, failure = _first(source, (name,))
    if failure and not isinstance(failure, errors.EntryNotFoundError):
        raise _not_fetched(source, failure) from failure
    return found


def read_json(path: Path | None) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (ValueError, TypeError) as error:
        raise TfsentError(f"{path} is damaged ({error}). Copy it again.") from error


def _first(source: str, names: tuple[str, ...]) -> tuple[Path | None, Exception | None]:
    if Path(source).is_dir():
        return next(filter(Path.is_file, (Path(source, name) for name in names)), None), None
    from huggingface_hub import errors, hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    failure = None
    for name in names:
        try:
            return Path(hf_hub_download(source, name)), None
        except Exception as error:  # Each HTTP client that the hub has used raises its own kinds.
            # Offline or through a mirror, a missing file looks like a failed connection.
            offline = isinstance(error, errors.LocalEntryNotFoundError)
            if offline or not isinstance(error, errors.EntryNotFoundError):
                failure = error
    return None, failure


def _not_fetched(source: str, failure: Exception) -> TfsentError:
    return TfsentError(
        f"{source} is not a local path, and could not be fetched from the Hugging Face hub"
        f" ({type(failure).__name__}). Check the name and the network, or give a local copy."
    )
