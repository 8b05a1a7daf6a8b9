"""What a user can say about a file when it does not speak for itself."""

import re
from dataclasses import dataclass, field

from tfsent.errors import TfsentError


@dataclass(frozen=True)
class ReadOptions:
    """A column is given by its name or by its number, counted from 1."""

    text_column: str | None = None
    label_column: str | None = None
    aspect_column: str | None = None
    encoding: str | None = None
    labels: dict[str, str] = field(default_factory=dict)
    """Class names by their spelling in the file."""
    categories: bool = False
    """Take aspect categories from a file that has aspect terms too."""
    ignore_aspects: bool = False
    """Read an aspect file as plain sentences."""


DEFAULTS = ReadOptions()


def parse_labels(pairs: str | None) -> dict[str, str]:
    """Parse the value of `--labels`, such as `0=ham,1=spam`."""
    names: dict[str, str] = {}
    for pair in filter(str.strip, re.split("[,，]", pairs or "")):
        spelling, _, name = map(str.strip, pair.partition("="))
        if not spelling or not name or "=" in name or names.setdefault(spelling, name) != name:
            raise TfsentError(
                f"Cannot use {pair!r} in --labels. Name each label once: --labels 0=ham,1=spam."
            )
    return names
