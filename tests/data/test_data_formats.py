"""The same examples, however they were saved."""

import gzip
import json
import lzma
import zipfile

import pytest
import xlsxwriter
from saving import pairs, save, table, workbook

from tfsent.data import ReadOptions, read_dataset, read_texts
from tfsent.data.formats import streams
from tfsent.errors import TfsentError

ROWS = [
    ("房間很乾淨，服務也周到", "positive"),
    ("等了一個小時,飯菜都涼了", "negative"),
    ('老闆說"馬上到"，結果沒有來', "negative"),
    ("價格實惠，下次還會再來", "positive"),
    ("NA", "negative"),
    ("null", "positive"),
    ("007", "positive"),
    ("電池用了兩天就壞了", "negative"),
]
NUMBERED = [(text, int(label == "positive")) for text, label in ROWS]
RECORDS = [{"id": i, "content": text, "label": label} for i, (text, label) in enumerate(ROWS)]


def lines(pattern, rows=ROWS):
    return "".join(pattern.format(*row) + "\n" for row in rows)


CLEAN = table(ROWS, "text", "label")
SAVED = {
    "clean.csv": CLEAN,
    "gbk.csv": table(ROWS, "评论内容", "情感").encode("gbk"),
    "big5.csv": table(ROWS, "評論", "標籤").encode("big5"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "unicode.txt": table(ROWS, "Review", "Label", delimiter="\t").encode("utf-16"),
    "utf16_no_bom.csv": CLEAN.encode("utf-16-be"),
    "cr.csv": CLEAN.replace("\r\n", "\r"),
    "doubled_cr.csv": CLEAN.replace("\r\n", "\r\r\n"),
    "title.csv": "Export, March\n\n" + table(ROWS, "text", "label", delimiter=";") + ";\n;\n",
    "hint.csv": "sep=|\n" + table(ROWS, "text", "label", delimiter="|"),
    "total.csv": CLEAN + "Total,8\n",
    "joined.csv": table(ROWS[:4], "text", "label") + "\ufeff" + table(ROWS[4:], "text", "label"),
    "no_header.csv": table([(label, text) for text, label in NUMBERED]),
    "no_header_ids.csv": table([(f"r{i}", *row) for i, row in enumerate(NUMBERED)]),
    "odd_header.csv": table(NUMBERED, "Bewertung", "Urteil"),
    "pandas.csv": table([(i, *row) for i, row in enumerate(NUMBERED)], "", "0", "1"),
    "floats.csv": table([(text, float(label)) for text, label in NUMBERED], "text", "label"),
    "unquoted.csv": "text,label\n" + lines("{},{}"),
    "unquoted.txt": lines("{1},{0}", NUMBERED),
    "tabs.txt": lines("{}\t{}"),
    "spaces.txt": lines("{1} {0}", NUMBERED),
    "fasttext.txt": lines("__label__{1} {0}"),
    "fasttext_last.txt": lines("{0}\t__label__{1}"),
    "really_csv.xls": CLEAN,
    "array.json": json.dumps(RECORDS, indent=2),
    "lines.json": "\n".join(map(json.dumps, RECORDS)),
    "pairs.json": json.dumps(ROWS),
    "pairs.jsonl": "\n".join(map(json.dumps, ROWS)),
    "wrapped.json": json.dumps({"code": 0, "data": {"total": 8, "items": RECORDS}}),
    "by_id.json": json.dumps({f"r{record['id']}": record for record in RECORDS}),
    "columns.json": json.dumps({k: {r["id"]: r[k] for r in RECORDS} for k in RECORDS[0]}),
    "split.json": json.dumps({"columns": ["text", "label"], "data": ROWS}),
    "packed.csv.gz": gzip.compress(CLEAN.encode("gbk")),
    "packed.jsonl.xz": lzma.compress("\n".join(map(json.dumps, RECORDS)).encode()),
    "good_data.csv": table(NUMBERED, "text", "flag"),
}


@pytest.mark.parametrize("name", SAVED)
def test_gives_the_examples_of_the_clean_file(tmp_path, name):
    assert pairs(read_dataset(save(tmp_path / name, SAVED[name]))) == ROWS


def test_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    rows = [["導出"], [], ["序号", "评论", "标签"], *((i, *row) for i, row in enumerate(NUMBERED))]
    assert pairs(read_dataset(workbook(tmp_path / "a.xlsx", notes=[["x"]] * 20, data=rows))) == ROWS


@pytest.mark.parametrize("layout", ["files", "folder of files", "folders", "two folders", "sheets"])
def test_class_from_the_place_of_a_text(tmp_path, layout):
    texts = {n: [text for text, label in ROWS if label.startswith(n)] for n in ("pos", "neg")}
    for name, group in texts.items():
        save(tmp_path / "flat" / f"train_{name}.txt", "\n".join(group))
        for number, text in enumerate(group):
            encoding = "utf-16" if number == 0 and name == "pos" else "gbk"
            save(tmp_path / "deep" / name / f"{number}.txt", (text + "\r\n").encode(encoding))
    save(tmp_path / "deep" / "pos" / ".DS_Store", b"\0\1")
    source = {
        "files": list((tmp_path / "flat").iterdir()),
        "folder of files": tmp_path / "flat",
        "folders": tmp_path / "deep",
        "two folders": list((tmp_path / "deep").iterdir()),
        "sheets": workbook(tmp_path / "a.xlsx", **{n: zip(g) for n, g in texts.items()}),
    }[layout]
    assert sorted(pairs(read_dataset(source))) == sorted(ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_damaged_byte_spoils_only_its_own_text(tmp_path, encoding):
    path = save(tmp_path / "a.csv", CLEAN.encode(encoding) + b"ab\xff,positive\n")
    with pytest.raises(TfsentError, match="damaged bytes.*--encoding"):
        read_dataset(path)
    dataset = read_dataset(path, ReadOptions(encoding=encoding))
    assert pairs(dataset) == [*ROWS, ("ab\ufffd", "positive")]
    assert "1 row(s)" in dataset.notes[0] and "line 10" in dataset.notes[0]


def test_western_code_page(tmp_path):
    rows = [("The café wasn’t good – at all", "negative"), ("Lovely crème brûlée", "positive")]
    assert pairs(read_dataset(save(tmp_path / "a.csv", table(rows).encode("cp1252")))) == rows


def test_stray_quotes_swallow_no_rows(tmp_path):
    rows = [('"never closed', "negative"), ("fine", "positive"), ('a 12"', "negative")]
    rows += [('"best" ever', "positive"), ('"open again', "negative"), ("last", "positive")]
    assert (
        pairs(read_dataset(save(tmp_path / "a.tsv", "text\tlabel\n" + lines("{}\t{}", rows))))
        == rows
    )


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_a_megabyte_in_one_cell(tmp_path, name):
    rows = [('很長,\n"的' * 250_000, "positive"), *ROWS]
    content = table(rows, "text", "label") if name == "a.csv" else json.dumps(rows)
    assert pairs(read_dataset(save(tmp_path / name, content))) == rows


def test_frames_and_tuples():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame([*NUMBERED, (None, 1), ("x", None)], columns=["review", "label"])
    assert pairs(read_dataset(frame)) == pairs(read_dataset(iter(ROWS))) == ROWS
    assert pairs(read_dataset(pandas.DataFrame(NUMBERED))) == ROWS
    assert read_dataset(frame).skipped == {"no text": 1, "no label": 1}


def test_flags_settle_ambiguous_columns(tmp_path):
    rows = [(text, text[::-1] + "!", label, i % 2) for i, (text, label) in enumerate(NUMBERED)]
    path = save(tmp_path / "a.csv", table(rows, "first", "second", "a", "b"))
    with pytest.raises(TfsentError, match="--text-column"):
        read_dataset(path)
    with pytest.raises(TfsentError, match="--label-column"):
        read_dataset(path, ReadOptions(text_column="first"))
    with pytest.raises(TfsentError, match="no column 'c'.*3 'a'"):
        read_dataset(path, ReadOptions(label_column="c"))
    assert pairs(read_dataset(path, ReadOptions(text_column="first", label_column="3"))) == ROWS


def test_read_texts_with_or_without_labels(tmp_path):
    texts = [text for text, _ in ROWS]
    assert read_texts(save(tmp_path / "a.csv", CLEAN)) == texts
    assert read_texts(save(tmp_path / "a.txt", "\n\n".join(texts))) == texts


REFUSED = {
    "empty.csv": ("", "no rows"),
    "unlabelled.csv": ("text\nfine\npoor\n", "--label-column"),
    "textless.csv": ("id,label\n7,pos\n8,neg\n", "--text-column"),
    "cut.csv.gz": (gzip.compress(CLEAN.encode())[:-30], "cut short"),
    "cut.json": (json.dumps(RECORDS, indent=1)[:-3], "JSON at line"),
    "deep.json": ("[" * 100_000, "JSON at line"),
    "nested.json": (json.dumps([{"data": {"text": "a"}, "label": 1}] * 3), "nested"),
    "cut.xlsx": (b"PK\x03\x04 and no more", "damaged"),
    "cut.xls": (b"\xd0\xcf\x11\xe0 and no more", "damaged"),
    "late.csv": (b"text,label\n" + b"a" * 2**20 + ",1\n很好,1\n".encode("gbk"), "--encoding"),
    "multi.txt": ("__label__a __label__b text\n", "several labels"),
    "entities.xml": ('<!DOCTYPE s [<!ENTITY a "aa">]><sentences>&a;</sentences>', "entities"),
    "page.xls": ("<html><table></table></html>", "not SemEval"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_names_the_file_and_the_cause(tmp_path, name):
    content, cause = REFUSED[name]
    with pytest.raises(TfsentError, match=f"{name}.*{cause}"):
        read_dataset(save(tmp_path / name, content))


def test_missing_path_and_unknown_encoding(tmp_path):
    with pytest.raises(TfsentError, match="No such file"):
        read_dataset(tmp_path / "absent.csv")
    with pytest.raises(TfsentError, match="--encoding rot13"):
        read_dataset(save(tmp_path / "a.csv", CLEAN), ReadOptions(encoding="rot13"))


def test_files_that_must_not_be_mixed(tmp_path):
    train, _ = save(tmp_path / "train.csv", CLEAN), save(tmp_path / "test.csv", CLEAN)
    with pytest.raises(TfsentError, match="splits"):
        read_dataset(tmp_path)
    with pytest.raises(TfsentError, match="more.txt has no labels"):
        read_dataset([train, save(tmp_path / "more.txt", "fine\npoor\n")])


def test_swelling_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "SWELL_BYTES", 2 << 20)
    filler = b"a,1\n" * 2**20
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", filler)
    save(tmp_path / "a.csv.gz", gzip.compress(filler, 6))
    save(tmp_path / "a.csv.xz", lzma.compress(filler, preset=0))
    for path in tmp_path.iterdir():
        with pytest.raises(TfsentError, match="unpacks to over"):
            read_dataset(path)


def test_a_far_off_cell_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1000000", "x")
    with pytest.raises(TfsentError, match="far from the table"):
        read_dataset(tmp_path / "a.xlsx")


def test_a_merged_label_counts_for_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["text", "fine", "lovely"])
        sheet.write("B1", "label")
        sheet.merge_range("B2:B3", "pos")
    assert pairs(read_dataset(tmp_path / "a.xlsx")) == [
        ("fine", "positive"),
        ("lovely", "positive"),
    ]
