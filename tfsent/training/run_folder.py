"""A run on disk: JSON and NumPy arrays, so that loading one executes nothing.

`run.json` names the other files, whose names carry a hash of their content. Replacing it is
therefore the one step that switches from an old run to a new one.
"""

import hashlib
import io
import json
import os
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.files import PathLike, atomic_write
from tfsent.models.recipe import Recipe
from tfsent.runtime.contract import FORMAT, check_format
from tfsent.training.architectures import load_encoder
from tfsent.training.run import Run

BUNDLED_RUN = Path(__file__).parents[1] / "bundled" / "run"
MANIFEST = "run.json"
_SUFFIXES = {"weights": ".npz", "tokenizer": ".json", "dev": ".json"}
_OURS = re.compile(
    r"\.?(weights|tokenizer|dev|checkpoint)-[0-9a-f]{12}\.[\w.]+|\.run\.\d+\.part\.json"
)


def is_run(path: PathLike) -> bool:
    """Whether `path` is a folder whose `run.json` tfsent wrote."""
    try:
        return json.loads((Path(path) / MANIFEST).read_bytes())["made_by"] == "tfsent"
    except (OSError, ValueError, KeyError, TypeError):
        return False


def claim_folder(path: PathLike) -> Path:
    """Make sure, before any training, that a run can be saved here and replaces only a run."""
    folder = Path(path)
    is_new = not folder.exists()
    if is_run(folder):
        check_format(json.loads((folder / MANIFEST).read_bytes())["format"], str(folder))
    elif not is_new and not (
        folder.is_dir() and all(_OURS.fullmatch(file.name) for file in folder.iterdir())
    ):
        raise TfsentError(f"{folder} exists and is not a tfsent run. Give -o a new folder.")
    with atomic_write(probe := folder / f"checkpoint-{'0' * 12}.npz") as scratch:
        scratch.write_bytes(bytes(4096))
    probe.unlink(missing_ok=True)  # Workers may share the folder.
    if is_new:
        with suppress(OSError):
            folder.rmdir()
    return folder


def save_run(run: Run, path: PathLike) -> Run:
    folder = claim_folder(path)
    weights = io.BytesIO()
    np.savez_compressed(weights, **run.weights)  # type: ignore[arg-type]
    contents = {
        "weights": weights.getvalue(),
        "tokenizer": run.encoder.to_bytes(),
        "dev": json.dumps(_dev_fields(run.dev)).encode(),
    }
    digests = {part: _digest(content) for part, content in contents.items()}
    for part, content in contents.items():
        with atomic_write(_part(folder, part, digests)) as scratch:
            scratch.write_bytes(content)
    sources = tuple(os.path.relpath(source, folder.resolve()) for source in run.source_paths)
    manifest = {
        "made_by": "tfsent",
        "format": FORMAT,
        "recipe": run.recipe.as_dict(),
        "labels": run.labels,
        "label_map": run.label_map,
        "categories": run.categories,
        "metrics": run.metrics,
        "sources": sources,
        "files": digests,
    }
    with atomic_write(folder / MANIFEST) as scratch:
        scratch.write_text(json.dumps(manifest, indent=1) + "\n")
    current = {_part(folder, part, digests) for part in contents}
    for file in set(folder.iterdir()) - current:
        if _OURS.fullmatch(file.name):
            file.unlink()
    return replace(run, path=folder, sources=sources)


def load_run(path: PathLike | None = None) -> Run:
    """The run in this folder, or the bundled one. This needs no TensorFlow."""
    folder = BUNDLED_RUN if path is None else Path(path)
    if not (folder / MANIFEST).is_file():
        unfinished = folder.is_dir() and any(folder.glob("checkpoint-*"))
        fix = (
            "Repeat `tfsent train` to finish it."
            if unfinished
            else "Give the -o of `tfsent train`."
        )
        raise TfsentError(f"{folder} is not a run: it has no {MANIFEST}. {fix}")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        check_format(manifest["format"], str(folder))
        digests = manifest["files"]
        contents = {part: _part(folder, part, digests).read_bytes() for part in _SUFFIXES}
        recipe, labels = Recipe.from_dict(manifest["recipe"]), tuple(manifest["labels"])
        return Run(
            recipe,
            labels,
            load_encoder(recipe, contents["tokenizer"]),
            dict(np.load(io.BytesIO(contents["weights"]), allow_pickle=False)),
            manifest["label_map"],
            tuple(manifest["categories"]),
            _dev_dataset(json.loads(contents["dev"]), labels),
            manifest["metrics"],
            tuple(manifest["sources"]),
            folder,
        )
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ) as e:
        raise TfsentError(
            f"The run {folder} is damaged ({type(e).__name__}: {e}). Restore it or train again."
        ) from e


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _part(folder: Path, part: str, digests: dict[str, str]) -> Path:
    return folder / f"{part}-{int(digests[part], 16):012x}{_SUFFIXES[part]}"


def _dev_fields(dev: Dataset | None) -> dict[str, Any] | None:
    if dev is None:
        return None
    return {"texts": dev.texts, "aspects": dev.aspects, "classes": dev.classes.tolist()}


def _dev_dataset(fields: dict[str, Any] | None, labels: tuple[str, ...]) -> Dataset | None:
    if fields is None:
        return None
    targets = np.eye(len(labels), dtype=np.float32)[fields["classes"]]
    return Dataset(fields["texts"], labels, targets, fields["aspects"])
