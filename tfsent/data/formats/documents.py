"""Files that each hold one text."""

import re
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from tfsent.data.formats.decoding import MOST_CHARACTERS, Text, Undecodable
from tfsent.data.formats.streams import blamed_on, open_bytes
from tfsent.data.formats.table import Table
from tfsent.errors import TfsentError


def read_documents(folder: Path, paths: list[Path], encoding: str | None) -> Table:
    """A few damaged files do not stop the rest."""
    rows, damaged, encodings = [], [], Counter[str]()
    for path in paths:
        with blamed_on(path), ExitStack() as stack:
            try:
                text = Text(open_bytes(path, stack), encoding)
                content = text.read(MOST_CHARACTERS + 1)
            except Undecodable:
                damaged.append(path.name)
                continue
            if len(content) > MOST_CHARACTERS:
                raise TfsentError(
                    f"it is one text of over {MOST_CHARACTERS:,} characters. Split it."
                )
        damaged += [path.name] * ("damage" in text.notes)
        encodings[text.encoding] += 1
        rows.append([re.sub("\r+\n?", "\n", content).lstrip("\ufeff")])
    if len(rows) < len(paths) / 2:
        raise TfsentError(f"Most files in {folder} cannot be decoded. Give --encoding.")
    table = Table(["text"], iter(rows), skipped=+Counter({"damaged file": len(paths) - len(rows)}))
    if not encoding and not all(name.startswith("utf") for name in encodings):
        table.notes["encoding"] = f"Decoded files as {dict(encodings)}; --encoding says otherwise."
    if damaged:
        fate = "which became \ufffd" if encoding else "and were skipped; --encoding keeps them"
        table.notes["damage"] = (
            f"{len(damaged):,} file(s) hold bytes that could not be decoded, {fate}."
            f" The first is {damaged[0]}."
        )
    return table
