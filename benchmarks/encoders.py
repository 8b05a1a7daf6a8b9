"""Every figure in docs/encoders.md and docs/teachers.md. A run already in WORK is used as it is.

python -m benchmarks.encoders tokens|classifier|speed|few|student|spans DATA WORK
"""

import random
import time
from functools import partial
from pathlib import Path
from typing import Any

import typer

import tfsent
from benchmarks.common import (
    SETS,
    interleaved,
    median_call_us,
    print_table,
    split_of,
    with_spread,
)
from tfsent.converters.hub_tokenizers import load_vocabulary
from tfsent.converters.huggingface import load_pretrained
from tfsent.data import read_texts
from tfsent.families.transformer.importing import as_classifier
from tfsent.runs.folder import is_run
from tfsent.text.subwords import TEXT_LENGTHS, SubwordTokenizer

CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
TOKENIZERS = (
    CLASSIFIER,
    "google-bert/bert-base-cased",
    "google-bert/bert-base-chinese",
    "albert/albert-base-v2",
)
TEXTS, ODD_TEXTS, TIMED_TEXTS, ROUNDS = 10_000, 2000, 100, 7

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def tokens(data: Path, work: Path) -> None:
    """How many texts get the ids that Transformers gives them."""
    from transformers import AutoTokenizer

    rng = random.Random(0)
    folders = {
        "English": [*(data / "english").iterdir()],
        "Chinese": [data / "sentence" / x for x in SETS],
    }
    groups = {
        name: rng.sample(
            [x for each in sorted(sets) for x in read_texts(split_of(each, "train"))], TEXTS
        )
        for name, sets in folders.items()
    }
    ranges = [(32, 127), (32, 33), (0, 0xD800), (0xE000, 0x21000)]
    groups["random characters"] = [
        "".join(chr(rng.randrange(*rng.choice(ranges))) for _ in range(8)) for _ in range(ODD_TEXTS)
    ]
    rows = []
    for name in TOKENIZERS:
        ours = SubwordTokenizer(load_vocabulary(name))
        reference = AutoTokenizer.from_pretrained(name, split_special_tokens=True)
        rows.append([name])
        for texts in groups.values():
            texts = [text[: TEXT_LENGTHS[-1]] for text in texts]
            wanted = reference(texts, add_special_tokens=False, verbose=False).input_ids
            different = [
                x for x, ids in zip(texts, wanted, strict=True) if ours.tokens(x)[0].tolist() != ids
            ]
            rows[-1].append(f"{1 - len(different) / len(texts):.2%}")
            print(name, ascii(different[:5])[:600])
    print_table(["the same ids", *groups], rows)


@app.command()
def classifier(data: Path, work: Path) -> None:
    made = tfsent.convert(CLASSIFIER, work / "classifier.tflite", int8=True)
    print(made.facts())
    dev = split_of(data / "english/sst2", "dev")
    print(f"accuracy {tfsent.evaluate(dev, made.path).accuracy:.2%}")


@app.command()
def speed(data: Path, work: Path) -> None:
    """Of the file that `classifier` wrote, from text to answer on one thread."""
    from transformers import AutoTokenizer

    from benchmarks.stock_encoders import onnx_classifier, stock_classifier

    tokenizer = AutoTokenizer.from_pretrained(CLASSIFIER).backend_tokenizer
    texts = random.Random(0).sample(read_texts(split_of(data / "english/sst2", "dev")), TIMED_TEXTS)
    calls = {
        "tfsent": tfsent.load(work / "classifier.tflite").predict,
        "stock, 128 tokens": stock_classifier(
            as_classifier(load_pretrained(CLASSIFIER)), tokenizer
        ),
        "ONNX Runtime": onnx_classifier(CLASSIFIER, tokenizer, work),
    }
    times = interleaved({k: partial(median_call_us, x, texts) for k, x in calls.items()}, ROUNDS)
    rows = [
        [k, with_spread(x / 1000, 1), with_spread(x / times["tfsent"], 2)] for k, x in times.items()
    ]
    print_table(["int8", "ms", "against tfsent"], rows)


@app.command()
def few(data: Path, work: Path, base: str = MINILM) -> None:
    task = data / "tasks" / "en-banking"
    model = _int8(work / "banking", data=split_of(task, "few"), base=base)
    print(f"accuracy {tfsent.evaluate(split_of(task, 'test'), model).accuracy:.2%}")


@app.command()
def student(data: Path, work: Path) -> None:
    texts = [split_of(data / "english" / name, "train") for name in ("sst2", "imdb")]
    model = _int8(work / "student", teacher=CLASSIFIER, unlabelled=texts, from_scratch=True)
    print(f"accuracy {tfsent.evaluate(split_of(data / 'english/sst2', 'dev'), model).accuracy:.2%}")


@app.command()
def spans(data: Path, work: Path, base: str = "intfloat/e5-small-v2") -> None:
    for name in ("en-restaurants", "en-laptops"):
        train, dev, test = (
            data / "opinions" / name / f"{x}.jsonl.xz" for x in ("train", "dev", "test")
        )
        model = _int8(work / name, data=train, dev=dev, base=base)
        print(f"{name}: F1 {tfsent.evaluate(test, model).exact.f1:.2%}")


def _int8(folder: Path, **options: Any) -> str:
    start = time.perf_counter()
    if not is_run(folder):
        tfsent.train(output=folder, **options)
        print(f"trained in {time.perf_counter() - start:.0f} s")
    made = tfsent.convert(folder, f"{folder}.tflite", int8=True)
    print(made.facts())
    return made.path


if __name__ == "__main__":
    app()
