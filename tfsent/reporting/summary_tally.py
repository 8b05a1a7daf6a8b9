"""Counts terms as reviews stream by, in memory that does not grow with their number."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

from tfsent.data.cells import as_number, is_number
from tfsent.data.reviews import NO_GROUP
from tfsent.reporting.summary import UNREAD, Aspect, Group, Mentions, Quote
from tfsent.reporting.summary_quotes import Candidate, best_quotes, quote
from tfsent.runtime.contract import NEGATIVE, NEUTRAL, POSITIVE
from tfsent.runtime.mentions import term_key
from tfsent.runtime.terms import Term

MOST_TERMS = 20_000
_MOST_VARIANTS, _CANDIDATES_A_LABEL, _ASPECTS_WITH_CHECKED_QUOTES = 20, 10, 100
_BEST_FIRST = (POSITIVE, NEUTRAL, NEGATIVE)


class _Seen:
    """All that is kept of one aspect."""

    __slots__ = ("candidates", "counts", "last_review", "mentions", "reviews", "spellings")

    def __init__(self) -> None:
        self.mentions = self.reviews = self.last_review = 0
        self.counts: dict[tuple[str | None, str], int] = {}
        """By group and label."""
        self.spellings: dict[str, int] = {}
        self.candidates: dict[str, list[Candidate]] = {}

    def add(self, term: Term, text: str, review: int, group: str | None) -> None:
        label, spelling = term.label, term.term
        self.mentions += 1
        self.reviews += review != self.last_review
        self.last_review = review
        self.counts[group, label] = self.counts.get((group, label), 0) + 1
        if spelling in self.spellings or len(self.spellings) < _MOST_VARIANTS:
            self.spellings[spelling] = self.spellings.get(spelling, 0) + 1

        kept, sureness = self.candidates.setdefault(label, []), term.scores[label]
        if len(kept) < _CANDIDATES_A_LABEL or sureness > kept[-1][0]:
            new = quote(text, term.start, term.end, label)
            if all(new.text != old.text for _, _, old in kept):
                kept.append((sureness, review, new))
                kept.sort(key=itemgetter(0), reverse=True)
                del kept[_CANDIDATES_A_LABEL:]

    def variants(self) -> list[str]:
        return sorted(self.spellings, key=lambda spelling: -self.spellings[spelling])


class Tally:
    def __init__(self, labels: Sequence[str]) -> None:
        self.reviews = self.with_aspects = 0
        self.most_lost = 0
        """The most mentions that any aspect can have lost while it was too rare to keep."""
        ordered = [label for label in _BEST_FIRST if label in labels]
        self.counts = dict.fromkeys([*ordered, *labels], 0)
        self._verdicts: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        self._seen: defaultdict[str, _Seen] = defaultdict(_Seen)
        self._key = lru_cache(MOST_TERMS)(term_key)

    def add(self, text: str, terms: Sequence[Term], verdict: str, group: str | None) -> None:
        self.reviews += 1
        self.with_aspects += bool(terms)
        self._verdicts[group][verdict] += 1
        for term in terms:
            self.counts[term.label] = self.counts.get(term.label, 0) + 1
            self._seen[self._key(term.term)].add(term, text, self.reviews, group)
        if len(self._seen) > MOST_TERMS:
            ranked = self._ranked()
            self.most_lost += ranked[MOST_TERMS // 2][1].mentions
            self._seen = defaultdict(_Seen, ranked[: MOST_TERMS // 2])

    def overall(self) -> dict[str, int]:
        return _overall(sum(self._verdicts.values(), Counter()))

    def aspects(self, agreement: Callable[[list[Quote]], Mapping[Quote, float]]) -> list[Aspect]:
        """`agreement` says how far each quote reads as its label when it stands alone."""
        ranked = [seen for _, seen in self._ranked()]
        leading = (x.candidates.values() for x in ranked[:_ASPECTS_WITH_CHECKED_QUOTES])
        agreed = agreement([each for lists in leading for kept in lists for _, _, each in kept])
        quoted: set[int] = set()
        aspects = []
        for seen in ranked:
            counts, variants = dict.fromkeys(self.counts, 0), seen.variants()
            for (_, label), count in seen.counts.items():
                counts[label] += count
            examples = [
                each
                for label in counts
                for each in best_quotes(seen.candidates.get(label, ()), agreed, quoted)
            ]
            aspects.append(
                Aspect(variants[0], seen.mentions, counts, seen.reviews, variants, examples)
            )
        return aspects

    def groups(self, by_month: bool) -> list[Group]:
        mentions: defaultdict[str | None, list[Mentions]] = defaultdict(list)
        for _, seen in self._ranked():
            term = seen.variants()[0]
            for group in {group for group, _ in seen.counts}:
                counts = {label: seen.counts.get((group, label), 0) for label in self.counts}
                mentions[group].append(Mentions(term, sum(counts.values()), counts))
        groups = [
            Group(name, verdicts.total(), _overall(verdicts), _most_first(mentions[name]))
            for name, verdicts in self._verdicts.items()
            if name is not None
        ]
        return _in_order(groups, by_month)

    def _ranked(self) -> list[tuple[str, _Seen]]:
        return sorted(self._seen.items(), key=lambda item: (-item[1].mentions, item[0]))


def _overall(verdicts: Counter[str]) -> dict[str, int]:
    return {label: verdicts[label] for label in (*_BEST_FIRST, UNREAD)}


def _most_first(mentions: Iterable[Mentions]) -> list[Mentions]:
    return sorted(mentions, key=lambda each: -each.mentions)


def _in_order(groups: list[Group], by_month: bool) -> list[Group]:
    """Months by time, a scale such as stars by value, and anything else by size."""
    if by_month:
        return sorted(groups, key=lambda group: group.name)
    if len(groups) <= 12 and all(is_number(x.name) for x in groups if x.name != NO_GROUP):
        return sorted(groups, key=lambda x: (x.name == NO_GROUP, as_number(x.name)))
    return sorted(groups, key=lambda group: (-group.reviews, group.name))
