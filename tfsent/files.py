"""Writes that never lose what was there before."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tfsent.errors import TfsentError

type PathLike = str | os.PathLike[str]
_SCRATCH = re.compile(r"\..+\.(\d{1,9})\.part(\.[^.]*)?")


@contextmanager
def atomic_write(path: PathLike, like: Path | None = None) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes.

    It gets the permissions of the file that it replaces, or else of `like`.
    """
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise TfsentError(f"{path} is not a regular file. Give a file name to write to.")
    scratch = target.with_name(f".{target.stem}.{os.getpid()}.part{target.suffix}")
    model = next((each for each in (target, like) if each and each.exists()), None)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(target.parent)
        if model:
            scratch.touch(0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if model:
            scratch.chmod(stat.S_IMODE(model.stat().st_mode))
        scratch.replace(target)
    except OSError as error:
        raise TfsentError(
            f"Cannot write {path}: {error.strerror or error}. Free some space or write elsewhere."
        ) from error
    finally:
        if scratch.exists():
            scratch.unlink()


def _remove_abandoned(folder: Path) -> None:
    """The scratch files of commands that were killed."""
    for file in folder.glob(".*.part*"):
        if found := _SCRATCH.fullmatch(file.name):
            from psutil import pid_exists

            if not pid_exists(int(found[1])):
                with suppress(OSError):
                    file.unlink()


def refuse_to_overwrite(output: PathLike, inputs: Iterable[PathLike], flag: str = "-o") -> None:
    """Stop before a command writes over, or into, something that it reads."""
    target = Path(output).resolve()
    for source in map(Path, inputs):
        same = target.exists() and source.exists() and target.samefile(source)
        if same or target in source.resolve().parents:
            raise TfsentError(f"Writing {output} would replace the input {source}. Change {flag}.")
        if target.exists() and source.resolve() in target.parents and target.suffix != ".tflite":
            raise TfsentError(f"{output} is part of the input {source}. Change {flag}.")
