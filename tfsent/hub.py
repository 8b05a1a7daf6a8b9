"""Files of a Hugging Face model, from a folder or from the hub."""

import logging
from pathlib import Path

from tfsent.errors import TfsentError


def model_file(source: str, *names: str) -> Path:
    """The first of `names` that the model has."""
    if Path(source).is_dir():
        found = next(filter(Path.is_file, (Path(source, name) for name in names)), None)
    else:
        found = _download(source, names)
    if found is None:
        raise TfsentError(f"{source} has no {' or '.join(names)}. Give a model that has one.")
    return found


def _download(repository: str, names: tuple[str, ...]) -> Path | None:
    from huggingface_hub import errors, hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    failure = None
    for name in names:
        try:
            return Path(hf_hub_download(repository, name))
        except Exception as error:  # Each HTTP client that the hub has used raises its own kinds.
            # Offline or through a mirror, a missing file looks like a failed connection.
            offline = isinstance(error, errors.LocalEntryNotFoundError)
            if offline or not isinstance(error, errors.EntryNotFoundError):
                failure = error
    if failure:
        raise TfsentError(
            f"{repository} is not a local path, and could not be fetched from the Hugging Face hub"
            f" ({type(failure).__name__}). Check the name and the network, or give a local copy."
        ) from failure
    return None
