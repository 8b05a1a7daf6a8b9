import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "score_with_dask.py"


def test_worker_processes_answer_as_one_does(bundled, reviews, tmp_path):
    texts = [text for text, _ in reviews] + ["", "NA", "007", "太差了\n真的"]
    rows = pd.DataFrame({"id": range(len(texts)), "text": texts})
    rows[:99].to_csv(tmp_path / "a.csv", index=False)
    rows[99:].to_csv(tmp_path / "b.csv", index=False)
    command = [sys.executable, EXAMPLE, tmp_path / "*.csv", tmp_path / "out"]
    subprocess.run(command, check=True, timeout=200, cwd=tmp_path)

    scored = pd.read_parquet(tmp_path / "out")
    assert scored["text"].tolist() == texts
    assert scored["predicted_label"].tolist() == [each.label for each in bundled.predict(texts)]
    expected = bundled.probabilities(texts)[:, 2]
    assert scored["p_positive"].to_numpy() == pytest.approx(expected, abs=1e-5)
