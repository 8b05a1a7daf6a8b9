"""Labelled text in, as people save it; predictions out, as spreadsheets open them."""

from tfsent.data.combining import align, concatenate
from tfsent.data.dataset import Dataset
from tfsent.data.options import ReadOptions, parse_labels
from tfsent.data.reading import read_dataset, read_texts
from tfsent.data.rows import Rows, open_rows
from tfsent.data.sources import Data
from tfsent.data.splits import split_dev
from tfsent.data.summary import DataSummary, describe
from tfsent.data.writers import Writer, open_writer

__all__ = [
    "Data",
    "DataSummary",
    "Dataset",
    "ReadOptions",
    "Rows",
    "Writer",
    "align",
    "concatenate",
    "describe",
    "open_rows",
    "open_writer",
    "parse_labels",
    "read_dataset",
    "read_texts",
    "split_dev",
]
