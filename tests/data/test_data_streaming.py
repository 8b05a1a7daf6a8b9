import csv
import io
import json
import subprocess
import sys
import tracemalloc
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from tfsent.data import open_rows, open_writer, xlsx_writer
from tfsent.errors import TfsentError

SUFFIXES = [".csv", ".tsv", ".json", ".jsonl", ".xlsx"]


def read(path):
    with open_rows(path) as rows:
        return rows.columns, rows.text_index, list(rows)


def write(path, columns, rows):
    with open_writer(path, columns) as writer:
        writer.write(rows)
    return path


@pytest.mark.parametrize(
    "texts",
    [
        ["text", "", "  ", "好吃, 便宜"],
        ["good, cheap", "bad, slow", "fine, thanks"],
        ["review, please", "not now, sorry"],
        ["好吃,好", "难吃,差", "还行,好"],
        ["[哈哈]太好了", '"quoted" text', "{odd}", "a\tb"],
        ["1 star", "0 stars", "1 more"],
        ["a\0b", "c\u2028d\x0ce"],
    ],
)
def test_each_plain_line_is_one_text(tmp_path, monkeypatch, texts):
    (path := tmp_path / "a.txt").write_bytes(("\n".join(texts) + "\n").encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert read(path) == read("-") == (["text"], 0, [[text] for text in texts])


def test_a_table_keeps_every_row_and_column(tmp_path, monkeypatch):
    content = b'id,review,city\n007,"fine, thanks",Oslo\n8,,Rome\n9,short\n'
    (path := tmp_path / "a.csv").write_bytes(content)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    rows = [["007", "fine, thanks", "Oslo"], ["8", "", "Rome"], ["9", "short", ""]]
    assert read(path) == read("-") == (["id", "review", "city"], 1, rows)


@pytest.mark.parametrize("header", ["", "text\n"])
def test_one_column_with_unquoted_commas(tmp_path, header):
    (path := tmp_path / "a.csv").write_text(f"{header}good, cheap\n\nbad\nslow, cold, late\nok\n")
    assert read(path)[2] == [["good, cheap"], [""], ["bad"], ["slow, cold, late"], ["ok"]]


def test_json_keeps_types_and_late_keys(tmp_path):
    records = [{"text": "a"}] * 10_001 + [{"text": None, "aspect": "b", "tags": [1]}]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    columns, _, rows = read(path)
    assert (columns, rows[-1]) == (["text", "aspect", "tags"], ["", "b", [1]])


@pytest.mark.parametrize("suffix", [".csv", ".json"])
def test_memory_stays_below_the_size_of_the_file(tmp_path, suffix):
    path = write(tmp_path / f"a{suffix}", ["text"], [["word " * 200]] * 40_000)
    tracemalloc.start()
    with open_rows(path) as rows:
        count = sum(1 for _ in rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 40_000 and peak < 0.7 * path.stat().st_size


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_round_trip(tmp_path, suffix):
    rows = [['房间𠮷, "很"\n干净', "007", "a"], ["", "-1.5", "b"], ["<r>a&b</r>", "x", "c"]]
    path = write(tmp_path / f"a{suffix}", ["text", "label", "label"], rows)
    assert read(path) == (["text", "label", "label_2"], 0, rows)


def test_no_cell_becomes_a_formula(tmp_path):
    row = ["=1+1", "@user", "-1+2", " =A1", "-3", -0.5]
    path = write(tmp_path / "a.csv", ["=name", *"abcde"], [row])
    assert path.read_bytes().startswith(b"\xef\xbb\xbf'=name")
    written = list(csv.reader(path.read_text("utf-8").splitlines()))[1]
    assert written == ["'=1+1", "'@user", "'-1+2", "' =A1", "-3", "-0.5"]
    path = write(tmp_path / "a.xlsx", ["text", *"abcde"], [row])
    with zipfile.ZipFile(path) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
    assert read(path)[2] == [row]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_surrogates_and_nul(tmp_path, suffix):
    [[text]] = read(write(tmp_path / f"a{suffix}", ["text"], [["a\ud800b\0c"]]))[2]
    assert text.replace("\\ud800", "\ud800").replace("\\x00", "\0") == "a\ud800b\0c"


@pytest.mark.filterwarnings("ignore:.*load_merged_cells")
def test_excel_limits_lose_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "SHEET_ROWS", 4)
    long = "𠮷" * 20_000 + "end"
    path = write(tmp_path / "a.xlsx", ["text", "id"], [[long, 10**17 + 1], *[["a", 1]] * 4])
    rows = read(path)[2]
    rest = CalamineWorkbook.from_path(path).get_sheet_by_name("Long cells").to_python()[1:]
    assert rows[1:] == [["a", 1]] * 4 and rows[0][1] == str(10**17 + 1)
    assert rows[0][0] + "".join(part[3] for part in rest) == long


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_interrupted_write_leaves_the_old_file(tmp_path, suffix):
    (path := tmp_path / f"a{suffix}").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_writer(path, ["text"]) as writer:
        writer.write([["new"]])
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_unknown_output_format(tmp_path):
    with pytest.raises(TfsentError, match=".csv"):
        write(tmp_path / "a.xls", ["text"], [])


def test_import_loads_no_reader_library():
    heavy = "{'chardet', 'python_calamine', 'xlsxwriter', 'pandas', 'defusedxml', 'ijson', 'arro3'}"
    code = f"import sys, tfsent.data; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
