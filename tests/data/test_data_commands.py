"""What the commands say about the files that they read, and what they refuse."""

import json
import subprocess
import sys

import pytest
from saving import save

CONTENT = "id,review,label\n1,很好é😀,positive\n2,太差了,negative\n"


@pytest.mark.parametrize("verb", ["predict -i", "inspect", "evaluate", "profile --data"])
def test_commands_name_the_columns_and_the_damage(cli, tmp_path, verb):
    save(tmp_path / "a.csv", CONTENT.encode() + b"3,bad\xff,negative\n")
    result = cli(*verb.split(), "a.csv", "--encoding", "utf-8")
    assert result.stderr.count("a.csv: Took texts from column 2 'review'") == 1
    assert "The first is at line 4" in result.stderr + result.stdout


def test_inspect_describes_texts_without_labels(cli, tmp_path):
    save(tmp_path / "a.csv", "微博内容,转发数\n很好,0\n太差了,1\n,0\n")
    found = json.loads(cli("inspect", "a.csv", "--json").stdout)
    assert (found["examples"], found["labels"], found["skipped"]) == (2, {}, {"no text": 1})


@pytest.mark.parametrize("name", ["评论 1.dat", "absent.csv"])
def test_a_file_name_is_not_scored(cli, tmp_path, name):
    save(tmp_path / "评论 1.dat", CONTENT)
    result = cli("predict", name)
    assert (result.returncode, result.stdout) == (1, "") and f"--input {name}" in result.stderr


def test_standard_input_is_not_overwritten(tmp_path):
    path = save(tmp_path / "a.csv", CONTENT)
    with path.open() as file:
        command = [sys.executable, "-m", "tfsent", "predict", "-o", path]
        result = subprocess.run(command, stdin=file, capture_output=True, text=True)
    assert result.returncode == 1 and "would replace the input" in result.stderr
    assert path.read_text("utf-8") == CONTENT


def test_output_that_is_not_utf8(cli, tmp_path):
    save(tmp_path / "a.csv", CONTENT.replace("positive", "甲"))

    def printed(*arguments):
        return cli(*arguments, env={"PYTHONIOENCODING": "ascii"}).stdout

    assert "\\u5f88\\u597d" in printed("predict", "-i", "a.csv")
    assert json.loads(printed("predict", "很好é😀", "--json"))["text"] == "很好é😀"
    assert "\\u7532" in printed("inspect", "a.csv")
    assert json.loads(printed("inspect", "a.csv", "--json"))["labels"]["甲"] == 1
