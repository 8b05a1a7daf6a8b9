"""SemEval's XML, 2014 to 2016."""

import re
from collections.abc import Iterator
from typing import Any

from tfsent.data.formats.table import ASPECT_COLUMNS, Table
from tfsent.data.options import ReadOptions
from tfsent.data.places import Mark, MarkedRow
from tfsent.errors import TfsentError


def recognises(head: str, suffix: str) -> bool:
    start = r"\s*<(\?xml|!DOCTYPE|html|sentences|Reviews)\b"
    return bool(re.match(start, head, re.I)) or (suffix == ".xml" and head.lstrip()[:1] == "<")


def read(xml: str, options: ReadOptions) -> Table:
    """A sentence without aspects gives a row with none."""
    sentences = list(_sentences(xml))
    if not sentences:
        raise TfsentError("it is XML or HTML, but not SemEval's. Save it as CSV or xlsx.")
    has_terms = any(terms for _, terms, _ in sentences)
    has_categories = any(found for _, _, found in sentences)
    if options.categories and not has_categories:
        raise TfsentError("it has no aspect categories. Leave out --categories.")
    categories = options.categories or not has_terms
    rows = (
        MarkedRow([text, aspect, label], Mark.of(start, None, number))
        for number, (text, terms, found) in enumerate(sentences)
        for aspect, label, start in (found if categories else terms) or [("", "", None)]
    )
    table = Table(ASPECT_COLUMNS, rows, aspect_kind="category" if categories else "term")
    if has_categories and not categories and not options.spans:
        table.notes["kind"] = "Read the aspect terms; --categories reads the categories instead."
    return table


def _sentences(xml: str) -> Iterator[tuple[str, list[Any], list[Any]]]:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(xml.lstrip("\ufeff").lstrip())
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
                found[category, polarity, None] = True
        if texts:
            yield " ".join(texts), list(terms), list(found)
