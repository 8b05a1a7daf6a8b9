"""Fine-tune an encoder, then label spans and edits with it for a student to learn from."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from tfsent.data import Dataset, ReadOptions, open_writer, parse_labels, read_dataset, read_texts
from tfsent.errors import TfsentError
from tfsent.files import refuse_to_overwrite
from tfsent.tasks.metrics import score, true_labels

from .texts import identities, texts_to_label

Paths = list[Path] | None


def label(
    data: Annotated[list[Path], typer.Argument(help="Labelled files to fine-tune on.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    model: Annotated[
        str, typer.Option(help="A Hugging Face name or folder.")
    ] = "google-bert/bert-base-chinese",
    unlabelled: Annotated[Paths, typer.Option(help="More text to cut and label.")] = None,
    dev: Annotated[Path | None, typer.Option(help="Held out, and scores the teacher.")] = None,
    held_out: Annotated[Paths, typer.Option(help="Never trained on or written.")] = None,
    spans: Annotated[int, typer.Option(min=0, help="Spans to try from each text.")] = 3,
    edits: Annotated[int, typer.Option(min=0, help="Edits to try from each text.")] = 2,
    epochs: Annotated[int, typer.Option(min=1)] = 2,
    batch_size: Annotated[int, typer.Option(min=1)] = 32,
    learning_rate: Annotated[float, typer.Option(min=0)] = 4e-5,
    text_column: str | None = None,
    label_column: str | None = None,
    labels: Annotated[str | None, typer.Option(help="Class names, as in 0=ham,1=spam.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
) -> None:
    """Fine-tune an encoder on DATA and write its probabilities for texts cut from DATA."""
    hidden = [*(held_out or []), *([dev] if dev else [])]
    refuse_to_overwrite(output, [*data, *(unlabelled or []), *hidden])
    options = ReadOptions(text_column, label_column, labels=parse_labels(labels))
    text_only = ReadOptions(text_column)

    forbidden = identities(text for path in hidden for text in read_texts(path, text_only))
    train = _trainable(read_dataset(data, options), forbidden)
    checks = read_dataset(dev, options, known=train.label_map) if dev else None
    if checks:
        true_labels(checks, train.labels)  # Fail on an unknown class before the slow part.
    extra = [text for path in unlabelled or [] for text in read_texts(path, text_only)]

    # The prefix keeps classes such as "1" or "weight" from being read as something else.
    columns = ["text", *(f"p_{name}" for name in train.labels), "kind"]
    with open_writer(output, columns) as writer:
        from .encoder import Teacher

        teacher = Teacher(model, len(train.labels), batch_size, seed)
        rows = list(texts_to_label(train.texts + extra, forbidden, spans, edits, seed))
        teacher.fit(train, epochs, learning_rate)
        if checks:
            result = score(checks, train.labels, teacher.probabilities(checks.texts))
            print(f"Teacher's dev accuracy: {result.accuracy:.1%} of {result.examples:,}")
        probabilities = teacher.probabilities([text for text, _ in rows])
        writer.write(
            [text, *(float(f"{share:.4g}") for share in shares), kind]
            for (text, kind), shares in zip(rows, probabilities, strict=True)
        )
    kinds = ", ".join(f"{n:,} {kind}" for kind, n in Counter(kind for _, kind in rows).items())
    print(f"Wrote {output}: {kinds}")


def _trainable(dataset: Dataset, forbidden: set[str]) -> Dataset:
    """The examples that are not held out."""
    if dataset.aspects is not None:
        raise TfsentError("This teacher labels whole sentences. Give data without aspects.")
    kept = [row for row, text in enumerate(dataset.texts) if not identities([text]) & forbidden]
    train = dataset.take(kept)
    if len(set(train.classes)) < 2:
        raise TfsentError(
            f"The {len(train):,} examples that are not held out have fewer than two classes. "
            "Add examples, and check that --dev and --held-out do not name the training data."
        )
    print(f"Training on {len(train):,} examples; {len(dataset) - len(train):,} were held out")
    return train
