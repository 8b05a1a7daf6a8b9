"""A summary as one self-contained HTML page, for a reader who has never run tfsent."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tfsent.files import PathLike
from tfsent.reporting.report_page import HeatCell, as_html, heat_table, pair, section, write_page
from tfsent.reporting.summary import Group, Mentions, Quote, Summary, most, percent
from tfsent.runtime.contract import NEGATIVE, NEUTRAL, POSITIVE

MOST_GROUPS = 24
FEWEST_TO_COMPARE = 5
_RANKED, _ON_EACH_SIDE, _QUOTES, _COMPARED, _VARIANTS, _FILES = 20, 5, 2, 6, 3, 3
_TONES = {POSITIVE: "blue", NEUTRAL: "grey", NEGATIVE: "red"}
_METHOD = (
    "A model found the aspects and judged them, and it makes mistakes: trust large differences"
    " more than small ones, and read the quotes. A review can mention an aspect more than once."
    " Made with tfsent."
)


def write_summary(
    path: PathLike, summary: Summary, sources: Sequence[str], model: Sequence[str]
) -> None:
    """Files go by their names alone, since the page is made to be sent on."""
    parts = [_overall(summary)]
    if summary.aspects:
        parts.append(pair(*(_side(summary, *side) for side in summary.sides().items())))
    if summary.groups:
        parts += [_groups(summary), _comparison(summary)]
    if summary.aspects:
        parts.append(_ranking(summary))
    write_page(
        path,
        "summary.html",
        "What the reviews say",
        {"Data": _file_names(sources), "Model": _file_names(model)},
        _figures(summary),
        sections="\n".join(parts),
        notes=as_html(" ".join([*summary.notes, _METHOD])),
    )


def _file_names(paths: Sequence[str]) -> str:
    names = ["standard input" if path == "-" else Path(path).absolute().name for path in paths]
    more = len(names) - _FILES
    return ", ".join(names[:_FILES]) + f" and {more} more" * (more > 0)


def _figures(summary: Summary) -> dict[str, tuple[str, str]]:
    total = summary.reviews
    figures = {
        "Reviews": (f"{total:,}", f"{summary.with_aspects:,} speak of some aspect"),
        "Positive": (percent(summary.overall[POSITIVE], total), "of reviews, each as a whole"),
    }
    for label, title in ((POSITIVE, "Most praised"), (NEGATIVE, "Most complained of")):
        if label in summary.labels and (leading := most(summary.aspects, label, 3)):
            first, *others = (aspect.term for aspect in leading)
            figures[title] = (first, f"then {' and '.join(others)}" * bool(others))
    return figures


def _overall(summary: Summary) -> str:
    keys = (
        _key(label, f"<b>{as_html(percent(count, summary.reviews))}</b> {label} ({count:,})")
        for label, count in summary.overall.items()
        if count
    )
    body = f'{_bar(summary.overall)}<p class="note">{" ".join(keys)}</p>'
    return section("Overall sentiment", "", body, "whole overall")


def _side(summary: Summary, label: str, title: str) -> str:
    """Both sides have one scale, so that their bars can be compared."""
    longest = max(x.counts[side] for x in summary.aspects for side in summary.sides())
    items = (
        f'<li><p class="line"><b>{as_html(aspect.term)}</b><span class="note">'
        f"<b>{aspect.counts[label]:,}</b> of {_counted(aspect.mentions, 'mention')}</span></p>"
        + _bar({label: aspect.counts[label]}, longest)
        + "".join(map(_quote, aspect.quotes(label)[:_QUOTES]))
        + "</li>"
        for aspect in most(summary.aspects, label, _ON_EACH_SIDE)
    )
    body = "".join(items)
    return section(as_html(title), "" if body else "None was found.", f"<ol>{body}</ol>")


def _quote(quote: Quote) -> str:
    before, term, after = map(as_html, quote.pieces())
    marked = f'<mark class="{_tone(quote.label)}">{term}</mark>'
    return f'<blockquote dir="auto">“{before}{marked}{after}”</blockquote>'


def _groups(summary: Summary) -> str:
    shown = summary.shown_groups(MOST_GROUPS)
    note = "Each bar shows the reviews' overall sentiment."
    if len(shown) < len(summary.groups):
        which = "latest" if summary.by_month else "largest"
        note += f" These are the {len(shown)} {which} of {len(summary.groups):,}."
    cards = "".join(_group(group, summary.sides()) for group in shown)
    title = "By month" if summary.by_month else f"By <bdi>{as_html(summary.by or '')}</bdi>"
    return section(title, note, f'<ol class="groups">{cards}</ol>')


def _group(group: Group, sides: Mapping[str, str]) -> str:
    lists = (
        f'<p class="note">{as_html(title)}: '
        + ", ".join(f"<b>{as_html(x.term)}</b>&nbsp;{x.counts[label]:,}" for x in leading)
        + "</p>"
        for label, title in sides.items()
        if (leading := most(group.aspects, label, 3))
    )
    positive = percent(group.overall[POSITIVE], group.reviews)
    return (
        f'<li><p class="line"><b>{as_html(group.name)}</b><span class="note">'
        f"<b>{as_html(positive)}</b> positive of {group.reviews:,}"
        f"</span></p>{_bar(group.overall)}{''.join(lists)}</li>"
    )


def _comparison(summary: Summary) -> str:
    terms = [aspect.term for aspect in summary.aspects[:_COMPARED]]
    if not (terms and {POSITIVE, NEGATIVE} <= set(summary.labels)):
        return ""
    rows = []
    for group in summary.shown_groups(MOST_GROUPS):
        found = {each.term: each for each in group.aspects}
        rows.append((group.name, [_leaning(found.get(term)) for term in terms]))
    note = (
        "Of an aspect's praise and complaints, the share that is praise, and under it how many"
        f" there are. Fewer than {FEWEST_TO_COMPARE} get no colour."
    )
    return section("The main aspects, compared", note, heat_table(terms, rows), "whole compared")


def _leaning(aspect: Mentions | None) -> HeatCell:
    if not (aspect and (total := aspect.counts[POSITIVE] + aspect.counts[NEGATIVE])):
        return HeatCell("grey", 0, "–", "")
    praise = aspect.counts[POSITIVE] / total
    if total < FEWEST_TO_COMPARE:
        return HeatCell("grey", 0, f"{praise:.0%}", f"{total:,}")
    tone = _tone(POSITIVE if praise >= 0.5 else NEGATIVE)
    return HeatCell(tone, abs(2 * praise - 1), f"{praise:.0%}", f"{total:,}")


def _ranking(summary: Summary) -> str:
    (first, *others), *rows = summary.aspect_rows(_RANKED)
    header = f'<th>{first}</th><th class="chart"></th>'
    header += "".join(f"<th>{as_html(name.capitalize())}</th>" for name in others)
    lines = []
    for aspect, (term, *counts) in zip(summary.aspects, rows, strict=False):
        _, *spellings = dict.fromkeys(each.lower() for each in aspect.variants)
        also = ", ".join(spellings[:_VARIANTS])
        lines.append(
            f"<tr><td><b>{as_html(term)}</b>{also and f'<small>also {as_html(also)}</small>'}</td>"
            f'<td class="chart">{_bar(aspect.counts, summary.aspects[0].mentions)}</td>'
            + "".join(f"<td>{count}</td>" for count in counts)
            + "</tr>"
        )
    table = f"<table><thead><tr>{header}</tr></thead><tbody>{''.join(lines)}</tbody></table>"
    note = f"{len(rows)} of {_counted(len(summary.aspects), 'aspect')}."
    return section("Most mentioned", note, table, "whole ranked" + " crowded" * (len(others) > 4))


def _bar(counts: Mapping[str, int], longest: int | None = None) -> str:
    """The figures stand beside every bar, so a screen reader can pass it by."""
    width = sum(counts.values()) / longest if longest else 1
    pieces = "".join(
        f'<i class="{_tone(label)}" style="flex:{count}"></i>'
        for label, count in counts.items()
        if count
    )
    return f'<div class="bar" aria-hidden="true" style="width:max(3px,{width:.1%})">{pieces}</div>'


def _key(label: str, words: str) -> str:
    return f'<span class="key {_tone(label)}">{words}</span>'


def _tone(label: str) -> str:
    return _TONES.get(label, "amber")


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
