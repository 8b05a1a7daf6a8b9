import json
import re
import tracemalloc
from html import escape

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import tfsent
from tfsent import TfsentError
from tfsent.cli import app
from tfsent.data import reviews
from tfsent.reporting import summary_tally
from tfsent.reporting.summary import Quote, percent
from tfsent.reporting.summary_page import MOST_GROUPS
from tfsent.reporting.summary_quotes import best_quotes, quote

ROWS = [
    ("We loved the [room]+, but the [Batteries]- were flat.", "north"),
    ("The [Rooms]+ are great and the [room]+ is lovely.", "north"),
    ("A terrible, dirty [room]-.", "south"),
    ("[房間]+很乾淨，非常滿意", "north"),
    ("[房间]-太差了，[battery]也没有", "south"),
    ("It opens on Monday.", ""),
]
TEXTS = [text for text, _ in ROWS]


@pytest.fixture
def frame():
    return pd.DataFrame(ROWS, columns=["review", "shop"])


def test_aspects_are_ranked_with_their_variants_merged(finder):
    summary = tfsent.summarize(TEXTS, finder)
    room, *others = summary.aspects
    assert (room.term, room.variants) == ("room", ["room", "Rooms"])
    assert (room.mentions, room.reviews) == (4, 3)
    assert room.counts == {"positive": 3, "neutral": 0, "negative": 1}
    assert [each.variants for each in others] == [["Batteries", "battery"], ["房間", "房间"]]
    assert (summary.reviews, summary.with_aspects, sum(summary.overall.values())) == (6, 5, 6)
    assert [each.pieces() for each in room.quotes("negative")] == [
        ("A terrible, dirty [", "room", "]-.")
    ]


def test_overall_sentiment_is_of_whole_reviews(finder):
    texts = ["I love it, wonderful.", "非常满意", "Terrible, a waste of money.", "ⵣⵣⵣ"]
    summary = tfsent.summarize(texts, finder)
    assert summary.overall == {"positive": 2, "neutral": 0, "negative": 1, "unread": 1}
    assert "1 review(s) count as unread" in summary.notes[0] and "No aspect" in summary.notes[1]


def test_every_source_gives_the_same(finder, frame, tmp_path):
    frame.to_csv(csv := tmp_path / "all.csv", index=False, encoding="gb18030")
    frame[:3].to_excel(first := tmp_path / "first.xlsx", index=False)
    frame[3:].to_json(second := tmp_path / "second.jsonl", orient="records", lines=True)
    (folder := tmp_path / "folder").mkdir()
    for number, text in enumerate(TEXTS):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    expected = tfsent.summarize(TEXTS, finder)
    tables = [frame, frame.to_dict("records"), csv, str(csv), [str(first), str(second)], [folder]]
    for data in [*tables, frame["review"], iter(TEXTS)]:
        assert tfsent.summarize(data, finder) == expected


def test_blank_rows_are_left_out_and_counted(finder):
    summary = tfsent.summarize(["[a]+", None, " ", float("nan"), pd.NA], finder)
    assert summary.reviews == 1 and "4 row(s)" in summary.notes[0]


def test_a_text_with_a_row_for_each_aspect_counts_once(finder):
    rows = [("Good [food]+, bad [wine]-", aspect, "positive") for aspect in ("food", "wine")]
    assert tfsent.summarize(rows, finder).reviews == 1
    assert tfsent.summarize([rows[0][0]] * 2, finder).reviews == 2


def test_groups_split_the_counts(finder, frame):
    north, south, blank = tfsent.summarize(frame, finder, by="shop").groups
    assert [(x.name, x.reviews) for x in (north, south, blank)] == [
        ("north", 3),
        ("south", 2),
        ("(blank)", 1),
    ]
    assert (north.aspects[0].term, north.aspects[0].counts["positive"]) == ("room", 3)
    assert {x.term: x.counts["negative"] for x in south.aspects}["room"] == 1


@pytest.mark.parametrize(
    ("column", "values", "groups"),
    [
        ("x", ["2024-11-05T10:00:00Z", "2024/3/5 9:30", "2024年3月5日", "2024-03"], "03 03 03 11"),
        ("x", [pd.Timestamp("2024-03-05"), "March 5, 2024", "5-Nov-24"], "03 03 11"),
        ("x", ["05/03/2024", "25/11/2024 10:00"], "03 11"),
        ("x", ["3/5/24", "11/25/24 1:05 PM"], "03 11"),
        ("review_date", [20240305, 1730800000, 1730800000123], "03 11 11"),
    ],
)
def test_dates_go_by_month(finder, column, values, groups):
    summary = tfsent.summarize([{"text": "[a]+", column: x} for x in values], finder, by=column)
    found = [group.name for group in summary.groups for _ in range(group.reviews)]
    assert summary.by_month and found == [f"2024-{month}" for month in groups.split()]


def test_what_only_resembles_a_date_keeps_its_name(finder):
    values = ["20240305", "May 2024 Edition", "1.2.30", "007", "7", "2024-13"]
    summary = tfsent.summarize([{"text": "[a]+", "sku": x} for x in values], finder, by="sku")
    assert sorted(group.name for group in summary.groups) == sorted(values)


def test_stars_go_in_their_own_order(finder):
    frame = pd.DataFrame({"text": "[a]+ is good", "stars": [5, None, 5, 1, 3]})
    groups = tfsent.summarize(frame, finder, by="stars").groups
    assert [group.name for group in groups] == ["1", "3", "5", "(blank)"]


@pytest.mark.parametrize(
    ("data", "by", "message"),
    [
        ([], None, "holds no text"),
        (3, None, "Give reviews as"),
        (["missing.csv"], None, "Cannot read missing.csv"),
        (TEXTS, "shop", "no column 'shop'. Give --by"),
        ([{"text": "good", "day": "03/05/2024"}], "day", "day or the month"),
        ([{"text": "good", "id": f"r{n}"} for n in range(9)], "id", "over 8 different"),
    ],
)
def test_bad_input_is_refused(finder, monkeypatch, data, by, message):
    monkeypatch.setattr(reviews, "MOST_GROUPS", 8)
    with pytest.raises(TfsentError, match=message):
        tfsent.summarize(data, finder, by=by)


def test_the_report_never_replaces_an_input(finder, frame, tmp_path):
    frame.to_csv(path := tmp_path / "reviews.csv")
    before = path.read_bytes()
    with pytest.raises(TfsentError, match="Change --report"):
        tfsent.summarize(path, finder, report=path)
    assert path.read_bytes() == before


def test_memory_stays_flat_and_common_aspects_keep_their_counts(finder, monkeypatch):
    monkeypatch.setattr(summary_tally, "MOST_TERMS", 100)
    monkeypatch.setattr(reviews, "_CHUNK_ROWS", 100)
    monkeypatch.setattr(reviews, "_BYTES_IN_MEMORY", 1000)
    peaks = []
    for count in (3000, 600, 3000):  # The first fills the caches.
        tracemalloc.start()
        summary = tfsent.summarize((f"[room]+ [x{n}]-" for n in range(count)), finder)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 150_000
    assert summary.aspects[0].mentions == summary.counts["negative"] == 3000
    assert "may be short" in summary.notes[-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We came at six. The tea cost 2.50 a cup! We left.", "The tea cost 2.50 a cup!"),
        ("位置很好。tea很香，就是贵\n下次再来", "tea很香，就是贵"),
        (
            "so " * 50 + ", the tea" + " is weak" * 8 + "," + " no" * 50,
            f"…the tea{' is weak' * 8}…",
        ),
        (
            "好" * 50 + "，这个tea很香" + "啊" * 20 + "，" + "好" * 50,
            "…这个tea很香" + "啊" * 20 + "…",
        ),
    ],
)
def test_a_quote_is_the_sentence_or_the_nearest_clauses(text, expected):
    shown = "".join(quote(text, text.index("tea"), text.index("tea") + 3, "positive").pieces())
    assert shown == expected


@given(st.text("a .,。好😀\n", max_size=300), st.text("a .,。好😀\n", max_size=300))
def test_a_quote_is_a_short_piece_of_its_review_and_holds_the_term(before, after):
    found = quote(text := f"{before}X.Y{after}", len(before), len(before) + 3, "neutral")
    assert found.text in text and found.pieces()[1] == "X.Y" and len(found.text) < 180


def test_quotes_that_read_as_their_label_and_are_new_come_first():
    plain, doubtful, used = (Quote(letter * 50, 0, 1, "positive") for letter in "abc")
    candidates = [(1.0, 1, doubtful), (1.0, 2, used), (0.9, 3, plain)]
    assert best_quotes(candidates, {doubtful: 0.1}, {2}) == [plain, used, doubtful]


def test_the_page_marks_terms_and_names_no_folder(finder, frame, tmp_path):
    frame.to_csv(path := tmp_path / "reviews.csv", index=False)
    tfsent.summarize(path, finder, by="shop", report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    praise, complaints = re.findall("<h2>(?:Praise|Complaints)</h2>(.*?)</section>", page)
    assert "<b>3</b> of 4 mentions" in praise and "also rooms" in page
    assert 'dirty [<mark class="red">room</mark>]' in complaints
    assert "reviews.csv" in page and tmp_path.name not in page
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page)


def test_the_page_says_when_it_leaves_months_out(finder, tmp_path):
    rows = [{"text": "[a]+", "date": f"{year}-01-01"} for year in range(1990, 2020)]
    tfsent.summarize(rows, finder, by="date", report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert f"{MOST_GROUPS} latest of 30" in page and "2019-01" in page and "1990-01" not in page


def test_users_text_stays_text(finder, tmp_path):
    term, column, group = "<u>$top", "<s>", '"><img src=x>'
    rows = [{"text": f"<script>[{term}]{sign}\u202e\x1b", column: group} for sign in "+-"]
    summary = tfsent.summarize(rows, finder, by=column, report=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    for shown in (page, summary._repr_html_()):
        for given_text in (term, column, group, "<script>"):
            assert escape(given_text) in shown and given_text not in shown
    assert "\u202e" not in page and "\x1b" not in page
    assert json.loads(json.dumps(summary.as_dict()))["aspects"][0]["term"] == term


@pytest.fixture
def finder_as_bundled(finder, monkeypatch):
    monkeypatch.setattr(
        "tfsent.api.summarize.load", lambda *_, task=None, **__: finder if task else tfsent.load()
    )


def test_only_your_own_model_finds_aspects_in_another_language(finder, finder_as_bundled):
    texts = ["とても使いやすいです。[バッテリー]+もいいです"]
    assert tfsent.summarize(texts, finder).aspects and not tfsent.summarize(texts).aspects


def test_a_share_is_all_or_none_only_if_it_is():
    assert [percent(n, 1000) for n in (0, 1, 500, 999, 1000)] == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]


def test_the_command_prints_tables_and_quotes_as_text(finder_as_bundled, tmp_path):
    rows = [{"text": "[\x1b[2J]- \u202e:smile: bad", "shop": f"[bold]{n}"} for n in range(3)]
    (path := tmp_path / "in.json").write_text(json.dumps(rows))
    shown = CliRunner().invoke(app, ["summarize", str(path), "--by", "shop", "--top", "2"]).stdout
    assert re.search(r"\\x1b\[2J +3 +0 +0 +3", shown) and "\\u202e:smile: bad" in shown
    assert "[bold]1" in shown and "[bold]2" not in shown and "2 of 3 groups" in shown
    assert "\x1b" not in shown
    fields = json.loads(CliRunner().invoke(app, ["summarize", str(path), "--json"]).stdout)
    assert fields["aspects"][0]["term"] == "\x1b[2J"


def test_the_light_install_summarizes_a_pipe(cli, tmp_path):
    texts = "Great food, slow service\n" * 2 + "とても使いやすいです。バッテリーもいいです\n"
    heavy = ("tensorflow", "pandas", "opencc", "jieba")
    result = cli("summarize", "-", "--json", "--report", "page.html", stdin=texts, without=heavy)
    fields = json.loads(result.stdout)
    found = {each["term"]: each["counts"] for each in fields["aspects"]}
    assert list(found) == ["food", "service"] and fields["overall"]["unread"] == 1
    assert found["food"]["positive"] == found["service"]["negative"] == 2
    assert '<mark class="red">service</mark>' in (tmp_path / "page.html").read_text("utf-8")
