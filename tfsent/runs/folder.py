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
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tfsent.console import say
from tfsent.data import Dataset
from tfsent.errors import TfsentError
from tfsent.files import PathLike, atomic_write
from tfsent.runs.family import Family
from tfsent.runs.migrations import migrated
from tfsent.runs.recipe import Recipe
from tfsent.runs.run import Run
from tfsent.runtime.contract import FORMAT, check_format

BUNDLED_RUN = Path(__file__).parents[1] / "bundled" / "run"
BUNDLED_ASPECTS_RUN = BUNDLED_RUN.with_name("aspects_run")
MANIFEST, PREVIOUS = "run.json", "previous"
_LOCK = ".training"
_SUFFIXES = {"weights": ".npz", "tokenizer": ".json", "dev": ".json"}
_OURS = re.compile(
    r"\.?(weights|tokenizer|dev|checkpoint)-[0-9a-f]{12}\.[\w.]+|\.run\.\d+\.part\.json"
)
_DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)


def is_run(path: PathLike) -> bool:
    """Whether `path` is a folder whose `run.json` tfsent wrote."""
    try:
        return json.loads((Path(path) / MANIFEST).read_bytes())["made_by"] == "tfsent"
    except (OSError, ValueError, KeyError, TypeError):
        return False


def check_folder(path: PathLike) -> Path:
    """Make sure, before any training, that a run saved here replaces only a run."""
    folder = Path(path)
    if is_run(folder):
        check_format(json.loads((folder / MANIFEST).read_bytes())["format"], str(folder))
        if not _is_free(folder / PREVIOUS):
            raise TfsentError(f"{folder / PREVIOUS} is not a tfsent run. Move it, or change -o.")
    elif not _is_free(folder):
        raise TfsentError(f"{folder} exists and is not a tfsent run. Give -o a new folder.")
    return folder


@contextmanager
def training_in(folder: Path) -> Iterator[None]:
    """Hold the folder for one training. The system drops the lock if the process dies."""
    from filelock import FileLock, Timeout

    is_new = not folder.exists()
    with atomic_write(probe := folder / f"checkpoint-{os.getpid():012x}.npz") as scratch:
        scratch.write_bytes(bytes(4096))
    probe.unlink(missing_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise TfsentError(
            f"Another training is writing to {folder}. Wait for it, or give -o another folder."
        ) from None
    with lock:
        try:
            if is_run(folder):
                say(f"{folder} holds a finished run. It will be kept as {folder / PREVIOUS}.")
            yield
        finally:
            with suppress(OSError):
                (folder / _LOCK).unlink()
                if is_new:
                    folder.rmdir()


def save_run(run: Run, path: PathLike, keep_previous: bool = True) -> Run:
    folder = check_folder(path)
    weights = io.BytesIO()
    np.savez_compressed(weights, **run.weights)  # type: ignore[arg-type]
    contents = {
        "weights": weights.getvalue(),
        "tokenizer": run.encoder.to_bytes(),
        "dev": json.dumps(_dev_fields(run.dev)).encode(),
    }
    digests = {part: _digest(content) for part, content in contents.items()}
    sources = tuple(os.path.relpath(source, folder.resolve()) for source in run.source_paths)
    manifest = {
        "made_by": "tfsent",
        "format": FORMAT,
        "recipe": run.recipe.as_dict(),
        "labels": run.labels,
        "label_map": run.label_map,
        "categories": run.categories,
        "thresholds": run.thresholds,
        "metrics": run.metrics,
        "sources": sources,
        "files": digests,
    }
    files = {_part(folder, part, digests).name: content for part, content in contents.items()}
    files[MANIFEST] = (json.dumps(manifest, indent=1) + "\n").encode()
    # Training the same model again must not push out the run that differs.
    if keep_previous and is_run(folder) and (folder / MANIFEST).read_bytes() != files[MANIFEST]:
        kept = [each for part in _SUFFIXES for each in folder.glob(f"{part}-*")]
        old = {each.name: each.read_bytes() for each in [*kept, folder / MANIFEST]}
        _replace_files(folder / PREVIOUS, old, like=folder / MANIFEST)
    _replace_files(folder, files, like=folder / MANIFEST)
    return replace(run, path=folder, sources=sources)


def read_run(folder: Path, family_named: Callable[[str], Family]) -> Run:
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
        manifest = migrated(manifest)
        digests = manifest["files"]
        contents = {part: _part(folder, part, digests).read_bytes() for part in _SUFFIXES}
        if changed := [part for part in contents if _digest(contents[part]) != digests[part]]:
            raise ValueError(f"its {changed[0]} file has changed")
        recipe, labels = Recipe.from_dict(manifest["recipe"]), tuple(manifest["labels"])
        family = family_named(recipe.family)
        return Run(
            family,
            recipe,
            labels,
            family.load_encoder(contents["tokenizer"]),
            dict(np.load(io.BytesIO(contents["weights"]), allow_pickle=False)),
            manifest["label_map"],
            tuple(manifest["categories"]),
            tuple(manifest["thresholds"]),
            _dev_dataset(json.loads(contents["dev"]), labels),
            manifest["metrics"],
            tuple(manifest["sources"]),
            folder,
        )
    except _DAMAGE as error:
        raise TfsentError(
            f"The run {folder} is damaged ({type(error).__name__}: {error})."
            " Restore it or train again."
        ) from error


def _is_free(folder: Path) -> bool:
    """Whether it is absent, a run, or holds only what an unfinished training leaves."""
    if not folder.exists() or is_run(folder):
        return True
    return folder.is_dir() and all(
        file.name == _LOCK or _OURS.fullmatch(file.name) for file in folder.iterdir()
    )


def _replace_files(folder: Path, files: dict[str, bytes], like: Path) -> None:
    """The manifest comes last in `files`."""
    for name, content in files.items():
        with atomic_write(folder / name, like) as scratch:
            scratch.write_bytes(content)
    for file in folder.iterdir():
        if file.name not in files and _OURS.fullmatch(file.name):
            file.unlink()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _part(folder: Path, part: str, digests: dict[str, str]) -> Path:
    return folder / f"{part}-{int(digests[part], 16):012x}{_SUFFIXES[part]}"


def _dev_fields(dev: Dataset | None) -> dict[str, Any] | None:
    if dev is None:
        return None
    fields: dict[str, Any] = {"texts": dev.texts, "aspects": dev.aspects}
    if dev.spans is not None:
        return fields | {"spans": dev.spans}
    if dev.multi_label:
        return fields | {"members": [np.flatnonzero(row).tolist() for row in dev.members]}
    return fields | {"classes": dev.classes.tolist()}


def _dev_dataset(fields: dict[str, Any] | None, labels: tuple[str, ...]) -> Dataset | None:
    if fields is None:
        return None
    if "spans" in fields:
        return Dataset.of_spans(fields["texts"], labels, fields["spans"])
    several = "members" in fields
    targets = np.zeros((len(fields["texts"]), len(labels)), np.float32)
    for row, columns in enumerate(fields["members" if several else "classes"]):
        targets[row, columns] = 1
    return Dataset(fields["texts"], labels, targets, fields["aspects"], multi_label=several)
