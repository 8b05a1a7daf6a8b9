"""Labelled text in, as people save it; predictions out, as spreadsheets open them."""

from tfsent.data.combining import align, concatenate
from tfsent.data.dataset import Dataset
from tfsent.data.options import ReadOptions, parse_labels
from tfsent.data.reading import read_dataset, read_texts
from tfsent.data.splits import split_dev

__all__ = [
    "Dataset",
    "ReadOptions",
    "align",
    "concatenate",
    "parse_labels",
    "read_dataset",
    "read_texts",
    "split_dev",
]
