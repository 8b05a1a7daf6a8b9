import csv
import json
import os
import resource
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import tfsent
from tfsent.runtime.classifier import BUNDLED_MODEL

HEAVY = [
    "tensorflow",
    "tf_keras",
    "keras",
    "tensorflow_model_optimization",
    "jieba",
    "opencc",
    "scipy",
    "filelock",
]
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format1"


def lines_of(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_main_job_runs_quietly(cli, reviews, tmp_path):
    rows = "".join(f"{text},{int(label == 'positive')}\n" for text, label in reviews)
    (tmp_path / "data.csv").write_text("text,label\n" + rows, "utf-8")
    trained = cli("train", "data.csv", "-o", "run", "--labels", "0=bad,1=good", "--epochs", "2")
    for fact in ("majority class", "linear path", "macro F1", "Weakest classes"):
        assert fact in trained.stdout
    assert not any(noise in trained.stderr.lower() for noise in ("tensorflow", "jieba", "warning"))
    converted = cli("convert", "run", "--int8", "--json")
    assert converted.stderr == "" and lines_of(converted)[0]["labels"] == ["bad", "good"]
    # The file remembers that 0 and 1 mean bad and good.
    (scored,) = lines_of(cli("evaluate", "data.csv", "-m", "model.tflite", "--json", without=HEAVY))
    assert scored["examples"] == 200 and scored["accuracy"] > 0.95


def test_the_light_install_does_all_but_train_and_convert(cli, reviews_file, tmp_path):
    def light(*arguments):
        result = cli(*arguments, "--json", without=HEAVY)
        assert all("Took texts from" in line for line in result.stderr.splitlines())
        return lines_of(result)

    assert [line["label"] for line in light("predict", "非常满意", "太差了")] == [
        "positive",
        "negative",
    ]
    (scored,) = light("evaluate", reviews_file, "--report", "report.html")
    assert scored["polar_accuracy"] > 0.95 and (tmp_path / "report.html").stat().st_size
    (timed,) = light("profile")
    assert list(timed["parts_us"])[:3] == ["tokenizer", "recurrence and gate", "character CNN"]
    run, model, data = light(
        "inspect", reviews_file, *sorted((FORMAT_1 / "sentence").iterdir())[::-1]
    )
    assert (run["kind"], model["min_runtime"], list(model["weights"])) == ("run", "2.14", ["int8"])
    assert (data["examples"], data["labels"]) == (200, {"negative": 100, "positive": 100})
    for command in (["convert"], ["train", reviews_file]):
        refused = cli(*command, without=HEAVY)
        assert refused.returncode == 1 and 'pip install ".[train]"' in refused.stderr


def test_predict_keeps_every_row_and_column_and_makes_no_formula(cli, tmp_path):
    rows = [["007", "=非常满意", "x"], ["2", "", "y"], ["3", "太差了\n真的", "z"]] * 3000
    with (tmp_path / "in.csv").open("w", encoding="gbk", newline="") as file:
        csv.writer(file).writerows([["id", "评论", "label"], *rows])
    assert cli("predict", "--input", "in.csv", "-o", "out.csv").returncode == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *written = csv.reader(file)
    assert header == [
        "id",
        "评论",
        "label",
        "predicted_label",
        "p_negative",
        "p_neutral",
        "p_positive",
    ]
    expected = [
        ["007", "'=非常满意", "x", "positive"],
        [*rows[1], "neutral"],
        [*rows[2], "negative"],
    ]
    assert [row[:4] for row in written] == expected * 3000
    last = lines_of(cli("predict", "--input", "in.csv", "--json"))[-1]
    assert (last["text"], last["input_label"], last["label"]) == ("太差了\n真的", "z", "negative")


def test_predict_counts_what_it_cannot_read_and_explains_and_doubts(cli, tmp_path):
    result = cli(
        "predict", "--explain", "--threshold", "0.9", "--json", stdin="terrible food\nОчень плохо\n"
    )
    read, unread = lines_of(result)
    assert "could not read 1 of the rows" in result.stderr
    assert (read["label"], unread["label"], list(unread["scores"])[-1]) == (
        "negative",
        "unsure",
        "positive",
    )
    assert read["explanation"][0] | {"weight": 0} == {
        "text": "terrible",
        "start": 0,
        "end": 8,
        "weight": 0,
    }
    assert "\tterrible +" in cli("predict", "--explain", "terrible food").stdout
    assert cli("predict", "--explain", "terrible food", "-o", "out.csv").returncode == 0
    assert "[0:8]" in (tmp_path / "out.csv").read_text("utf-8")


@pytest.mark.parametrize("broken", ["distutils", "tensorflow.python"])
def test_a_tensorflow_that_cannot_be_imported_gets_one_line(cli, broken):
    result = cli("convert", without=[broken])
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "cannot be imported" in result.stderr and 'pip install ".[train]"' in result.stderr


def test_text_cannot_drive_the_terminal(cli):
    for flags in ([], ["--json"]):
        printed = cli(
            "predict", "--input", "-", *flags, stdin="很好\x1b[2J\x9b\u202e[red]\n"
        ).stdout
        assert "[red]" in printed and not set(printed) & set("\x1b\x9b\u202e")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "好", "-m", "missing.tflite"], "No such file"),
        (["predict", "好", "-m", "in.csv"], "not a whole tfsent model"),
        (["predict", "好", "--aspect", "服务", "-m", BUNDLED_MODEL], "takes no aspect"),
        (["aspects", "好", "-m", BUNDLED_MODEL], "finds no terms"),
        (["predict", "--input", "in.csv", "-o", "./in.csv"], "would replace the input"),
        (["evaluate", "in.csv", "--report", "in.csv"], "would replace the input"),
        (["evaluate", "missing.csv"], "missing.csv"),
        (["convert", "."], "is not a run"),
        (["convert", "--int8", "--float16"], "one of"),
        (["train", "in.csv", "-o", "."], "would replace the input"),
    ],
)
def test_faults_get_one_line_and_lose_nothing(cli, tmp_path, arguments, message):
    (tmp_path / "in.csv").write_text(content := "text,label\n很好,positive\n", "utf-8")
    result = cli(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr and (tmp_path / "in.csv").read_text("utf-8") == content


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_full_disk_leaves_the_old_file(cli, reviews_file, tmp_path, name):
    (tmp_path / name).write_text("old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    result = cli("predict", "--input", reviews_file, "-o", name, preexec_fn=limit)
    assert result.returncode == 1 and f"Cannot write {name}" in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_no_network_for_a_download(cli, reviews_file):
    result = cli("train", reviews_file, "--vectors", "nobody/nothing", env={"HF_HUB_OFFLINE": "1"})
    assert result.returncode == 1 and "Check the name and the network" in result.stderr


def test_two_workers_train_one_model(reviews_file, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        cluster = {"worker": [f"127.0.0.1:{each.getsockname()[1]}" for each in (a, b)]}
    command = [
        sys.executable,
        "-m",
        "tfsent",
        "train",
        reviews_file,
        "--from-scratch",
        "--epochs",
        "4",
    ]
    workers = [
        subprocess.Popen(
            [*command, "-o", tmp_path / f"run{index}"],
            env=os.environ
            | {
                "TF_CONFIG": json.dumps(
                    {"cluster": cluster, "task": {"type": "worker", "index": index}}
                )
            },
            stderr=subprocess.PIPE,
            text=True,
        )
        for index in (0, 1)
    ]
    try:
        logs = [worker.communicate(timeout=300)[1] for worker in workers]
    finally:
        for worker in workers:
            worker.kill()
    assert [worker.returncode for worker in workers] == [0, 0], logs
    assert all("2 replicas" in log and "both paths: 100.0%" in log for log in logs)
    assert not (tmp_path / "run1" / "run.json").exists()
    file = tfsent.convert(tmp_path / "run0", tmp_path / "model.tflite").path
    assert tfsent.evaluate(reviews_file, file).accuracy == 1
