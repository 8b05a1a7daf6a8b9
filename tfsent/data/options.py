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
    """Class names by their spelling in the file. An empty name leaves those rows out."""
    categories: bool = False
    """Take aspect categories from a file that has aspect terms too."""
    ignore_aspects: bool = False
    """Read an aspect file as plain sentences."""
    weight_column: str | None = None
    header: bool | None = None
    """Whether the first row names the columns, where the file leaves that in doubt."""
    multi_label: bool | None = None
    """Whether a text may have several labels, or none. If not given, signs of that are refused."""
    announce: bool = False
    """Say on standard error which columns are read, rather than in the data set's notes."""
    spans: bool | None = None
    """Whether to learn where terms are. If not given, only from texts with a list of terms each."""

    def columns(self) -> list[str | None]:
        """The text, label, aspect and weight columns, as far as they are given."""
        given = (self.text_column, self.label_column, self.aspect_column, self.weight_column)
        return [None if name in (None, "") else str(name) for name in given]


DEFAULTS = ReadOptions()


def parse_labels(pairs: str | None) -> dict[str, str]:
    """Parse the value of `--labels`, such as `0=ham,1=spam,2=`."""
    names: dict[str, str] = {}
    for pair in filter(str.strip, re.split("[,，]", pairs or "")):
        spelling, sign, name = map(str.strip, pair.partition("="))
        if not spelling or not sign or "=" in name or names.setdefault(spelling, name) != name:
            raise TfsentError(
                f"Cannot use {pair!r} in --labels. Name each label once: --labels 0=ham,1=spam."
            )
    return names
