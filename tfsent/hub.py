"""Files of a Hugging Face model, from a folder or from the hub."""

import logging
from pathlib import Path

from tfsent.errors import TfsentError


def model_file(source: str, *names: str) -> Path:
    """The first of `names` that the model has."""
    for name in names:
        found = Path(source, name) if Path(source).is_dir() else _download(source, name)
        if found and found.is_file():
            return found
    raise TfsentError(f"{source} has no {' or '.join(names)}. Give a model that has one.")


def _download(repository: str, name: str) -> Path | None:
    from huggingface_hub import errors, hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # Each HTTP client that the hub has used raises its own kinds.
        offline = isinstance(error, errors.LocalEntryNotFoundError)
        if isinstance(error, errors.EntryNotFoundError) and not offline:
            return None
        raise TfsentError(
            f"{repository} is not a local path, and could not be fetched from the Hugging Face hub"
            f" ({type(error).__name__}). Check the name and the network, or give a local copy."
        ) from error
