"""Times the Android library on the JVM beside Python: python -m benchmarks.java_latency DATA

Both use one thread and this machine's CPU. The JVM reaches LiteRT through the test stand-in, not
through Android's JNI, so this shows the library's own cost and says nothing about a phone.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import tfsent
from tfsent.evaluation.labelled import read_cases
from tfsent.evaluation.latency import measure
from tfsent.runtime.classifier import BUNDLED_MODEL

JAVA = Path(__file__).parents[1] / "android_demo" / "jvm" / "java.sh"
MOST_TEXTS = 500


def compare(data: Path, path: Path) -> None:
    model = tfsent.load(path, threads=1)
    texts, aspects, _ = read_cases(data, None, model)
    cases = [(text, aspects[row] if aspects else None) for row, text in enumerate(texts)]
    cases = cases[:: len(cases) // MOST_TEXTS + 1]
    python = measure(model.predict, cases, seconds=2)
    done = subprocess.run(
        [str(JAVA), "org.tfsent.jvm.Main", "time", str(path)],
        input="".join(json.dumps(case) + "\n" for case in cases),
        env=os.environ | {"PYTHON": sys.executable},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr)
    java = json.loads(done.stdout)
    median = sorted(len(text) for text, _ in cases)[len(cases) // 2]
    print(f"{len(cases)} texts, median {median} characters")
    print(f"Python  p50 {python.p50:,.0f} µs, p95 {python.p95:,.0f} µs")
    print(f"Java    p50 {java['p50']:,.0f} µs, p95 {java['p95']:,.0f} µs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="any file that `tfsent profile --data` reads")
    parser.add_argument("-m", "--model", type=Path, default=BUNDLED_MODEL)
    arguments = parser.parse_args()
    try:
        compare(arguments.data, arguments.model)
    except tfsent.TfsentError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
