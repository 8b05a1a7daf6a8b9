"""Says what a pile of unlabelled reviews is about. Needs no TensorFlow."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from tfsent.console import progress, say
from tfsent.data import Data, ReadOptions
from tfsent.data.reviews import Reviews, open_reviews, review_parts
from tfsent.files import PathLike, refuse_to_overwrite
from tfsent.reporting.labelled import paths_in
from tfsent.reporting.summary import UNREAD, Quote, Summary
from tfsent.reporting.summary_page import write_summary
from tfsent.reporting.summary_tally import Tally
from tfsent.runtime.classifier import Classifier, load


def summarize(
    data: Data | Iterable[str],
    model: Classifier | PathLike | None = None,
    *,
    by: str | None = None,
    report: PathLike | None = None,
    read: ReadOptions | None = None,
) -> Summary:
    """The aspects of some reviews, most mentioned first, with their sentiment and quotes.

    `data` is a path or several, a DataFrame, or a list of texts or of dicts. `by` names a column
    whose values are compared; dates are grouped by month. `report` is an HTML page to write.
    """
    read, by = read or ReadOptions(), None if by is None else str(by)
    parts, paths = review_parts(data, read)
    if report is not None:
        refuse_to_overwrite(report, paths + paths_in(model), "--report")
    finder = model if isinstance(model, Classifier) else load(model, task="aspects")
    judge, tally = load(threads=finder.threads), Tally(finder.labels)
    with (
        open_reviews(parts, read, by) as reviews,
        progress("Summarizing", reviews.chunk_count) as advance,
    ):
        for texts, groups in reviews.chunks():
            answers = finder.find(texts), _verdicts(judge, texts)
            for text, terms, verdict, group in zip(texts, *answers, groups, strict=True):
                # In a language that it does not know, the bundled model finds only noise.
                is_noise = verdict == UNREAD and model is None
                tally.add(text, () if is_noise else terms, verdict, group)
            advance()
    summary = Summary(
        reviews=tally.reviews,
        with_aspects=tally.with_aspects,
        overall=tally.overall(),
        labels=list(tally.counts),
        counts=tally.counts,
        aspects=tally.aspects(partial(_agreement, judge)),
        by=by,
        by_month=reviews.by_month,
        groups=tally.groups(reviews.by_month),
        notes=list(_notes(reviews, tally)),
    )
    for note in summary.notes:
        say(note)
    if report is not None:
        write_summary(report, summary, paths, paths_in(model))
    return summary


def _verdicts(judge: Classifier, texts: list[str]) -> list[str]:
    scores = judge.probabilities(texts)
    answers = np.array(judge.labels, object)[scores.argmax(axis=1)]
    return np.where(judge.unread(scores), UNREAD, answers).tolist()


def _agreement(judge: Classifier, quotes: list[Quote]) -> dict[Quote, float]:
    answers = judge.predict([quote.text for quote in quotes])
    return {q: a.scores.get(q.label, 1) for q, a in zip(quotes, answers, strict=True)}


def _notes(reviews: Reviews, tally: Tally) -> Iterator[str]:
    if reviews.blank:
        yield f"Left out {reviews.blank:,} row(s) with no text."
    if unread := tally.overall()[UNREAD]:
        yield (
            f"{unread:,} review(s) count as unread: they are in words or a language that the"
            " bundled models do not know."
        )
    if not tally.with_aspects:
        yield "No aspect was found. Check that the texts are reviews, in the model's language."
    if tally.most_lost:
        yield (
            "The rarest terms were dropped to save memory. An aspect's count may be short by"
            f" up to {tally.most_lost:,}."
        )
