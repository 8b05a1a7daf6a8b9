"""The Android library on the JVM.

It reaches LiteRT through the test stand-in, not through Android's JNI, so this shows the library's
own cost and says nothing about a phone.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

JAVA = Path(__file__).parents[1] / "android_demo" / "jvm" / "java.sh"


def java_median_us(model_path: Path | str, texts: list[str]) -> float:
    return in_java("time", model_path, [(text, None) for text in texts])[0]["p50"]


def in_java(
    command: str, model_path: Path | str, cases: Iterable[tuple[str, str | None]]
) -> list[Any]:
    """The lines that org.tfsent.jvm.Main writes for these texts and aspects."""
    done = subprocess.run(
        [JAVA, "org.tfsent.jvm.Main", command, model_path],
        input="".join(json.dumps(case) + "\n" for case in cases),
        env=os.environ | {"PYTHON": sys.executable},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]
