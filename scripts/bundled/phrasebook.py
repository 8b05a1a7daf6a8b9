"""The phrase files of a language, and the little about it that they cannot hold.

In phrases/LANGUAGE/*.txt a `[name]` line opens a section, `|` or a line end separates its entries
and `# ` starts a comment. Sections of one name add up. Three types need no code of their own:

- `[written.LABEL]` holds complete texts.
- `[frames.LABEL]` holds templates. `{n}` is a number; `{negative}`, `{neutral}` and `{positive}`
  are a clause of that label.
- `[slot.NAME]` fills `{NAME}`, and may hold slots itself. A file's own slot hides the others' of
  that name, so that files can be written apart.
"""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

SLOT = re.compile(r"\{([\w:-]+)\}")


@dataclass(frozen=True)
class Language:
    other: str  # the language that it is mixed with
    space: str
    comma: str
    stop: str
    question: str
    loose_commas: tuple[str, ...]  # what hasty writers type for a comma
    turns: tuple[str, ...]
    scale: float  # characters needed to say what one Chinese character says
    subjectless: float  # how often a description leaves out its subject
    # Slots that agree with the subject: (singular, plural).
    agreement: dict[str, tuple[str, str]]


LANGUAGES = {
    "zh": Language(
        other="en",
        space="",
        comma="，",
        stop="。",
        question="？",
        loose_commas=("", "。", ","),
        turns=("结果", "但", "没想到", "不过", "但是"),
        scale=1,
        subjectless=0.2,
        agreement={},
    ),
    "en": Language(
        other="zh",
        space=" ",
        comma=", ",
        stop=". ",
        question="?",
        loose_commas=(" ", " ", ",", "... ", " - "),
        turns=("but ", "yet ", "but actually ", "but it turns out ", "but in the end "),
        scale=2.6,
        subjectless=0,
        agreement={
            "is": ("is", "are"),
            "was": ("was", "were"),
            "has": ("has", "have"),
            "does": ("does", "do"),
            "it": ("it", "they"),
            "them": ("it", "them"),
        },
    ),
}


def read_file(path: Path) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in map(str.strip, path.read_text(encoding="utf-8").splitlines()):
        if header := re.fullmatch(r"\[([a-z]\w*(?:\.\w+)*)\]", line):
            lines = sections.setdefault(header[1], [])
        elif line and line != "#" and not line.startswith("# "):
            lines.append(line)
    return sections


def read_sections(language: str) -> dict[str, list[str]]:
    """The entries of every section. An entry of `topics` is a whole line."""
    sections: dict[str, list[str]] = defaultdict(list)
    for path in sorted((Path(__file__).parent / "phrases" / language).glob("*.txt")):
        found = read_file(path)
        own = [name.removeprefix("slot.") for name in found if name.startswith("slot.")]
        for name, lines in found.items():
            text = "\n".join(lines)
            for slot in own:
                text = text.replace(f"{{{slot}}}", f"{{{path.stem}:{slot}}}")
            parts = re.split(r"\n" if name == "topics" else r"[|\n]", text)
            entries = [part.strip() for part in parts if part.strip()]
            sections[name] += entries
            if name.startswith("slot."):
                sections[name.replace("slot.", f"slot.{path.stem}:", 1)] = entries
    return dict(sections)
