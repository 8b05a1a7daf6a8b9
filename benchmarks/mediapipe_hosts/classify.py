"""Run by the wheel's own Python: classify.py < jobs.json > answers.json"""

import json
import sys
import time
from statistics import median

from mediapipe.tasks.python.text import TextClassifier


def answer(path: str, texts: list[str]) -> dict[str, object]:
    scores, times = [], []
    with TextClassifier.create_from_model_path(path) as classifier:
        for text in texts:
            start = time.perf_counter()
            result = classifier.classify(text)
            times.append(time.perf_counter() - start)
            scores.append({x.category_name: x.score for x in result.classifications[0].categories})
    return {"scores": scores, "median_us": 1e6 * median(times)}


if __name__ == "__main__":
    json.dump([answer(*job) for job in json.load(sys.stdin)], sys.stdout)
