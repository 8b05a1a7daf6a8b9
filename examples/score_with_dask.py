"""Scores CSV files with Dask: python examples/score_with_dask.py 'in/*.csv' OUT [ADDRESS]"""

import sys
from functools import partial

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client

import tfsent


def score(rows: pd.DataFrame, model: tfsent.Classifier) -> pd.DataFrame:
    scores = model.probabilities(rows["text"].fillna(""))
    columns = {f"p_{label}": scores[:, at] for at, label in enumerate(model.labels)}
    return rows.assign(predicted_label=[model.labels[at] for at in scores.argmax(1)], **columns)


if __name__ == "__main__":
    source, target, *scheduler = sys.argv[1:]
    # Dask already runs a task on each core. The model travels to the workers as its file's bytes.
    scorer = partial(score, model=tfsent.load(threads=1))
    with Client(*scheduler) if scheduler else Client(dashboard_address=None):
        rows = dd.read_csv(source, dtype=str, keep_default_na=False, blocksize=None)
        rows.map_partitions(scorer).to_parquet(target, write_index=False)
