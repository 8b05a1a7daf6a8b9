"""The formats of aspect benchmarks: SemEval's XML, and three lines an example."""

import re
from collections.abc import Iterator
from typing import Any, TextIO

from tfsent.data.cells import Row, filled
from tfsent.data.table import Table
from tfsent.errors import TfsentError

NAMES = ["text", "aspect", "label"]
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_SPACED = re.compile(rf"(?<=[{_WIDE}]) +| +(?=[{_WIDE}])|(?<=(?<!\S)\S) (?=\S(?!\S))")


def is_xml(head: str, suffix: str) -> bool:
    start = r"\s*<(\?xml|!DOCTYPE|html|sentences|Reviews)\b"
    return bool(re.match(start, head, re.I)) or (suffix == ".xml" and head.lstrip()[:1] == "<")


def read_semeval(stream: TextIO, categories: bool) -> Table:
    """SemEval-2014 to 2016. A sentence without aspects gives a row with none."""
    sentences = list(_sentences(stream))
    if not sentences:
        raise TfsentError("it is XML or HTML, but not SemEval's. Save it as CSV or xlsx.")
    has_terms = any(terms for _, terms, _ in sentences)
    has_categories = any(found for _, _, found in sentences)
    if categories and not has_categories:
        raise TfsentError("it has no aspect categories. Leave out --categories.")
    categories = categories or not has_terms
    rows = (
        [text, aspect, label]
        for text, terms, found in sentences
        for aspect, label, *_ in (found if categories else terms) or [("", "")]
    )
    table = Table(NAMES, rows, aspect_kind="category" if categories else "term")
    if has_categories and not categories:
        table.notes.append("Read the aspect terms; --categories reads the categories instead.")
    return table


def _sentences(stream: TextIO) -> Iterator[tuple[str, list[Any], list[Any]]]:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(stream.read().lstrip())
    except DefusedXmlException as error:
        raise TfsentError("it declares XML entities. Remove its DOCTYPE.") from error
    except ElementTree.ParseError as error:
        raise TfsentError(f"its XML is broken ({error}). Mend it, or save it as CSV.") from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    whole_reviews = [
        review for review in root.iter("Review") if review.find("Opinions") is not None
    ]
    for unit in whole_reviews or root.iter("sentence"):
        texts = ["".join(text.itertext()) for text in unit.iter("text")]
        # One mention may be listed once for each of its categories, and the other way round.
        terms, found = {}, {}
        for opinion in unit.iter():
            polarity = opinion.get("polarity", "")
            if (term := opinion.get("term") or opinion.get("target", "NULL")) != "NULL":
                terms[term, polarity, opinion.get("from")] = True
            if category := opinion.get("category"):
                found[category, polarity] = True
        if texts:
            yield " ".join(texts), list(terms), list(found)


def is_three_line(head: str) -> bool:
    lines = filled(head.splitlines()[:12])
    return len(lines) >= 3 and "$T$" in lines[0] and "$T$" not in lines[1] + lines[2]


def read_three_line(lines: Iterator[str]) -> Table:
    """A text with `$T$` in place of the aspect, then the aspect, then the label."""

    def rows() -> Iterator[Row]:
        numbered = ((n, line.strip()) for n, line in enumerate(lines, 1) if line.strip())
        for number, text in numbered:
            (_, aspect), (_, label) = next(numbered, (0, "")), next(numbered, (0, ""))
            if not label or "$T$" in aspect + label:
                raise TfsentError(
                    f"the example at line {number} is not three lines. "
                    "Give it a text with $T$, an aspect and a label."
                )
            text = text.replace("$T$", aspect)
            if re.search(f"[{_WIDE}] [{_WIDE}]", text):
                text, aspect = _SPACED.sub("", text), _SPACED.sub("", aspect)
            yield [text, aspect, label]

    return Table(NAMES, rows(), aspect_kind="term")
