"""Writes that never lose what was there before."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tfsent.errors import TfsentError

PathLike = str | os.PathLike[str]


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise TfsentError(f"{path} is not a regular file. Give a file name to write to.")
    scratch = target.with_name(f".{target.stem}.{os.getpid()}.part{target.suffix}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        raise TfsentError(
            f"Cannot write {path}: {error.strerror or error}. Free some space or write elsewhere."
        ) from error
    finally:
        if scratch.exists():
            scratch.unlink()


def refuse_to_overwrite(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Stop before a command writes over, or into, something that it reads."""
    target = Path(output).resolve()
    for source in map(Path, inputs):
        same = target.exists() and source.exists() and target.samefile(source)
        if same or target in source.resolve().parents:
            raise TfsentError(f"Writing {output} would replace the input {source}. Change -o.")
        if target.exists() and source.resolve() in target.parents and target.suffix != ".tflite":
            raise TfsentError(f"{output} is part of the input {source}. Change -o.")
