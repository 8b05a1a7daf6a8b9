"""Every row is read, counted as skipped, or named in an error."""

import csv
import datetime
import json
import random

import openpyxl
import pandas
import pytest
from saving import pairs, save, table

from tfsent.data import ReadOptions, open_rows, open_writer, parse_labels, read_dataset, read_texts
from tfsent.data.formats import json_records
from tfsent.errors import TfsentError

PIECES = [
    "好吃",
    "slow",
    "é",
    "𠮷",
    " ",
    ",",
    ", ",
    ";",
    "|",
    "\t",
    '"',
    "'",
    "\n",
    "\\",
    "NA",
    "7",
]
CHINESE = ["房间很干净，服务也周到", "等了一个小时，饭菜都凉了", "价格实惠，下次还会再来"]


def rows_of(path):
    with open_rows(path) as rows:
        return [rows.columns, *rows]


def with_csv(path, rows, draw):
    dialect = {
        "delimiter": "\t" if path.suffix == ".tsv" else draw.choice(",;|"),
        "quoting": draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "lineterminator": draw.choice(["\n", "\r\n"]),
    }
    save(path, table(rows, **dialect).encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"])))


def with_pandas(path, rows, draw):
    frame = pandas.DataFrame(rows[1:], columns=rows[0])
    orient = draw.choice(["records", "split", "columns"])
    {
        ".csv": lambda: frame.to_csv(path, index=False),
        ".tsv": lambda: frame.to_csv(path, index=False, sep="\t"),
        ".json": lambda: frame.to_json(path, orient=orient),
        ".jsonl": lambda: frame.to_json(path, orient="records", lines=True),
        ".parquet": lambda: frame.to_parquet(path),
        ".xlsx": lambda: frame.to_excel(path, index=False, engine="xlsxwriter"),
    }[path.suffix]()


def with_openpyxl(path, rows, draw):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


@pytest.mark.parametrize(
    ("write", "suffix"),
    [(with_csv, ".csv"), (with_csv, ".tsv"), (with_openpyxl, ".xlsx")]
    + [(with_pandas, s) for s in (".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx")],
)
def test_any_table_reads_back_cell_for_cell(tmp_path, write, suffix):
    for seed in range(200 if write is with_csv else 30):
        draw = random.Random(seed)
        names = ["text", *draw.sample(["id", "label", "city", "extra"], draw.randint(0, 4))]
        draw.shuffle(names)

        def cell(name, draw=draw):
            pieces = draw.choices(PIECES, k=draw.randrange(6)) + ["word"] * (name == "text")
            return "".join(draw.sample(pieces, len(pieces))) if "".join(pieces).strip() else ""

        rows = [names, *([cell(name) for name in names] for _ in range(draw.randint(1, 12)))]
        write(path := tmp_path / f"a{suffix}", rows, draw)
        assert rows_of(path) == rows, seed


@pytest.mark.parametrize("separator", ",\t;")
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("order", [(0, 1, 2), (1, 2), (2, 1), (0, 1)])
def test_stray_quotes_merge_nothing(tmp_path, separator, header, order):
    texts = ['"very good', "too slow", "not bad", 'it is 15"', "so tasty"]
    rows = [("id", "text", "label")] * header + [(n, t, n % 2) for n, t in enumerate(texts)]
    content = "".join(separator.join(str(row[at]) for at in order) + "\n" for row in rows)
    assert read_texts(save(tmp_path / "a.csv", content)) == texts


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('"good, cheap",1\n"open,1\nslow,0\n15",0\n', "line 3 and line 5"),
        ('"open,1\nslow, cold,0\n15",0\nfine,1\n', "line 2 and line 4"),
        ('"good, cheap",1\n"open,1\nslow,0\n', "quote at line 3"),
        ('"good, cheap",1\n"best" ever,1\n', "quote at line 3"),
        ("fine,1\n" * 200_000 + '"open,1\nslow,0\n15",0\n', "line 200002 and line 200004"),
    ],
    ids=["closed", "around a comma", "open", "half a cell", "late"],
)
def test_a_stray_quote_among_real_ones_is_named(tmp_path, rows, message):
    with pytest.raises(TfsentError, match=message):
        read_dataset(save(tmp_path / "a.csv", "text,label\n" + rows))


@pytest.mark.parametrize(
    "content",
    [
        "city,text,label\nParis,a fine room,pos\nParis, France,an awful room,neg\n",
        "text,city,label\n房间很好,北京,1\n房间太差,上海,浦东,0\n",
        "text,label\na fine room,pos\nan awful room,neg,pos\n",
        "text,price,label\na fine room,90,pos\nan awful room,1,200,neg\n",
        "Lyon,a very fine room,pos\nNice,the staff were rude,neg\nParis, TX,a bad bed,neg\n",
    ],
)
def test_a_cell_too_many_is_named(tmp_path, content):
    with pytest.raises(TfsentError, match="line 3 has"):
        read_dataset(save(tmp_path / "a.csv", content))


def test_a_cell_too_many_that_can_only_be_text(tmp_path):
    content = "id,day,text,label\n1,2024-03-01,fine,pos\n\n2,2024-03-02,cold, late, dear,neg\n"
    dataset = read_dataset(save(tmp_path / "a.csv", content))
    assert (dataset.texts, dataset.skipped) == (["fine", "cold, late, dear"], {"empty row": 1})
    assert "1 row(s) had extra separators" in " ".join(dataset.notes)


def test_a_carriage_return_within_a_line(tmp_path):
    content = "text,label\n" + "fine,1\n" * 5 + 'slow\rcold,0\n"a\rb",1'
    assert read_texts(save(tmp_path / "a.csv", content))[-2:] == ["slow\rcold", "a\rb"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gbk", "送餐太慢了"),
        ("cp1250", "Jedzenie było zimne, a obsługa wyjątkowo nieuprzejma"),
        ("koi8-r", "Очень плохое обслуживание и холодная еда"),
        ("shift_jis", "とても美味しかったです"),
        ("cp1254", "Yemekler çok soğuktu ve garson ilgisizdi"),
    ],
)
def test_code_pages(tmp_path, encoding, text):
    assert read_texts(save(tmp_path / "a.csv", table([[text]], "text").encode(encoding))) == [text]


@pytest.mark.parametrize(
    ("texts", "first", "second"),
    [(CHINESE, "gbk", "utf-8"), (CHINESE, "utf-8", "gbk"), (["It wasn’t good"], "utf-8", "cp1252")],
)
def test_two_encodings(tmp_path, texts, first, second):
    lines = "\n".join(texts * 5) + "\n"
    with pytest.raises(TfsentError, match="two encodings.*--encoding"):
        read_texts(save(tmp_path / "a.txt", lines.encode(first) + lines.encode(second)))


def test_a_replacement_character_is_no_damage(tmp_path):
    path = save(tmp_path / "a.csv", "text,label\n印着\ufffd,neg\n")
    assert read_dataset(path).notes == read_dataset(path, ReadOptions(encoding="utf-8")).notes == ()


def test_damaged_files_in_a_folder(tmp_path):
    for name in ("pos", "neg"):
        for number, text in enumerate(CHINESE):
            save(tmp_path / name / f"{number}.txt", text.encode("gbk"))
    save(tmp_path / "neg" / "bad.txt", "".join(CHINESE).encode("gbk") + b"\xff\n")
    dataset = read_dataset(tmp_path)
    assert (dataset.texts, dataset.skipped) == (CHINESE * 2, {"damaged file": 1})
    kept = read_dataset(tmp_path, ReadOptions(encoding="gbk"))
    assert len(kept) == 7 and "The first is bad.txt" in " ".join(kept.notes)


def test_rating_words_and_labels_left_out():
    words = ["很差", "较差", "还行", "推荐", "力荐", "看过", "2020-05-01"]
    rows = list(zip("abcdefg", words, strict=True))
    assert pairs(read_dataset(rows)) == list(zip("abcde", "12345", strict=True))
    train = read_dataset(rows, ReadOptions(labels=parse_labels("1=neg,较差=neg,3=,4=pos,5=pos")))
    assert (train.texts, train.labels) == (list("abde"), ("negative", "positive"))
    assert train.skipped == {"no rating": 2, "label 还行 left out": 1}
    assert read_dataset(rows[2:4], known=train.label_map).texts == ["d"]
    other_scale = [("a", "很差"), ("b", "还行"), ("c", "很好")]
    assert pairs(read_dataset(other_scale)) == other_scale


def test_leaving_out_a_sentiment():
    dataset = read_dataset([("a", -1), ("b", 0), ("c", 1)], ReadOptions(labels={"0": ""}))
    assert pairs(dataset) == [("a", "negative"), ("c", "positive")]
    with pytest.raises(TfsentError, match="No example is left"):
        read_dataset([("a", 1)], ReadOptions(labels={"1": ""}))


def test_label_studio(tmp_path):
    def task(text, *choices, cancelled=False):
        results = [[{"from_name": "mood", "value": {"choices": [c]}}] for c in choices]
        annotations = [{"result": result, "was_cancelled": cancelled} for result in results]
        return {"id": 1, "data": {"text": text}, "annotations": annotations, "predictions": []}

    tasks = [task("a"), task("b", "Positive", "Positive"), task("c", "Negative")]
    tasks += [task("d", "Positive", "Negative"), task("e", "Positive", cancelled=True)]
    dataset = read_dataset(path := save(tmp_path / "a.json", json.dumps(tasks)))
    assert pairs(dataset) == [("b", "positive"), ("c", "negative")]
    assert dataset.skipped == {"no label": 2, "annotators disagree": 1}
    assert read_texts(path) == list("abcde")


def test_json_that_is_too_long_to_load_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(json_records, "LOADED_WHOLE", 100)
    content = json.dumps([{"text": text, "n": 0.5} for text in CHINESE * 9], indent=1)
    assert rows_of(save(tmp_path / "a.json", content))[1:] == [[t, 0.5] for t in CHINESE * 9]
    with pytest.raises(TfsentError, match="record 27"):
        rows_of(save(tmp_path / "a.json", content[:-9]))


def test_damaged_parquet(tmp_path):
    pandas.DataFrame({"text": CHINESE}).to_parquet(path := tmp_path / "a.parquet")
    whole = path.read_bytes()
    for content in (whole[:-20], whole[:10] + bytes(40) + whole[50:]):
        with pytest.raises(TfsentError, match="Parquet.*damaged"):
            read_texts(save(path, content))


def test_cells_keep_their_types_from_workbook_to_workbook(tmp_path):
    moment = datetime.datetime(2024, 3, 4, 5, 6, 7)
    row = ["fine", "007", 7, 0.15, 1e20, True, moment, moment.time(), datetime.datetime(2024, 3, 4)]
    with_openpyxl(tmp_path / "in.xlsx", [["text", *"abcdefgh"], row], None)
    header, *rows = rows_of(tmp_path / "in.xlsx")
    with open_writer(tmp_path / "out.xlsx", header) as writer:
        writer.write(rows)
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]] == row
