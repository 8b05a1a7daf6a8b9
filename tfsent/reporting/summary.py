"""What a pile of reviews is about."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from tfsent.runtime.contract import NEGATIVE, POSITIVE
from tfsent.tasks.metrics import html_rows

UNREAD = "unread"
SHOWN_ASPECTS = 20


@dataclass(frozen=True)
class Quote:
    """A piece of a review, as written. `text[start:end]` is the term."""

    text: str
    start: int
    end: int
    label: str
    cut_before: bool = False
    cut_after: bool = False
    """Whether the sentence goes on beyond `text`."""

    def pieces(self) -> tuple[str, str, str]:
        """What comes before the term, the term, and what follows."""
        before, after = self.text[: self.start], self.text[self.end :]
        term = self.text[self.start : self.end]
        return "…" * self.cut_before + before, term, after + "…" * self.cut_after


@dataclass(frozen=True)
class Mentions:
    term: str
    """Its commonest spelling."""
    mentions: int
    counts: dict[str, int]
    """The mentions by label."""


@dataclass(frozen=True)
class Aspect(Mentions):
    reviews: int
    variants: list[str]
    """Its spellings, commonest first."""
    examples: list[Quote]

    def quotes(self, label: str) -> list[Quote]:
        return [quote for quote in self.examples if quote.label == label]


@dataclass(frozen=True)
class Group:
    """The reviews that share a value in the `by` column."""

    name: str
    reviews: int
    overall: dict[str, int]
    aspects: list[Mentions]


@dataclass(frozen=True, kw_only=True, repr=False)
class Summary:
    reviews: int
    with_aspects: int
    """How many reviews have at least one."""
    overall: dict[str, int]
    """The reviews by their sentiment as a whole, which the bundled sentence model gives."""
    labels: list[str]
    counts: dict[str, int]
    """All mentions, by label."""
    aspects: list[Aspect]
    """Most mentioned first."""
    by: str | None = None
    by_month: bool = False
    groups: list[Group] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def sides(self) -> dict[str, str]:
        """The labels that get a list of their own, and the list's title."""
        titles = {POSITIVE: "Praise", NEGATIVE: "Complaints"}
        named = {label: title for label, title in titles.items() if label in self.labels}
        return named or {label: f"Most often {label}" for label in self.labels[:2]}

    def facts(self) -> dict[str, str]:
        shares = (f"{percent(n, self.reviews)} {label}" for label, n in self.overall.items() if n)
        return {
            "Reviews": f"{self.reviews:,}: {', '.join(shares)}",
            "Aspects": f"{len(self.aspects):,}, mentioned {sum(self.counts.values()):,} times"
            f" in {self.with_aspects:,} reviews",
        }

    def aspect_rows(self, top: int = SHOWN_ASPECTS) -> list[list[str]]:
        """Formatted, under a header."""
        rows = (
            [each.term, *(f"{n:,}" for n in (each.mentions, *each.counts.values()))]
            for each in self.aspects[:top]
        )
        return [["Aspect", "Mentions", *self.labels], *rows]

    def group_rows(self, top: int = SHOWN_ASPECTS) -> list[list[str]]:
        sides = self.sides()
        rows = (
            [
                group.name,
                f"{group.reviews:,}",
                *(percent(group.overall[label], group.reviews) for label in (POSITIVE, NEGATIVE)),
                *(
                    ", ".join(
                        f"{x.term} {x.counts[label]:,}" for x in most(group.aspects, label, 2)
                    )
                    for label in sides
                ),
            ]
            for group in self.shown_groups(top)
        )
        return [[self.by or "", "Reviews", POSITIVE, NEGATIVE, *sides.values()], *rows]

    def shown_groups(self, count: int) -> list[Group]:
        """The latest months, or the first of any other groups."""
        return self.groups[-count:] if self.by_month else self.groups[:count]

    def __repr__(self) -> str:
        terms = [each.term for each in self.aspects[:5]]
        return f"Summary(reviews={self.reviews}, aspects={len(self.aspects)}, top={terms})"

    def _repr_html_(self) -> str:
        header, *rows = self.aspect_rows()
        for row, aspect in zip(rows, self.aspects, strict=False):
            usual = aspect.quotes(max(aspect.counts, key=aspect.counts.__getitem__))
            row.append("".join(usual[0].pieces()))
        facts = self.facts()
        tables = [[list(facts), list(facts.values())], [[*header, "Example"], *rows]]
        tables += [self.group_rows()] * bool(self.groups)
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(html_rows, tables))}</div>'


def percent(count: int, total: int) -> str:
    """Never all or none by rounding alone."""
    rounded = f"{count / total:.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < count < total else rounded


def most[T: Mentions](aspects: Iterable[T], label: str, count: int) -> list[T]:
    """Those with the most mentions of a label."""
    having = (each for each in aspects if each.counts[label])
    return sorted(having, key=lambda each: -each.counts[label])[:count]
