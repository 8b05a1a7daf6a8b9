"""MediaPipe's Text Classifier on model files, from its Python wheel and in Chromium.

Each answers a job, a file and its texts, with `scores` by label for each text and `median_us`.
"""

import json
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.browser import in_chromium

HERE = Path(__file__).parent
type Job = tuple[Path, Sequence[str]]


@cache
def installed() -> Path:
    return Path(subprocess.check_output([HERE / "install.sh"], text=True).strip())


def offline_python(*arguments: object, **options: Any) -> str:
    """The wheel sends usage figures to Google and has no switch for it, so it gets no network."""
    python = installed() / "mediapipe" / "bin" / "python"
    command = ["unshare", "--map-root-user", "--net", python, "-I", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    if result.returncode:
        raise RuntimeError(result.stderr[-2000:])
    return result.stdout


def in_python(jobs: Sequence[Job]) -> list[dict[str, Any]]:
    return json.loads(offline_python(HERE / "classify.py", input=json.dumps(jobs, default=str)))


def in_browser(jobs: Sequence[Job]) -> list[dict[str, Any]]:
    files = {str(at): path for at, (path, _) in enumerate(jobs)}
    return in_chromium(
        HERE / "classify.mjs",
        root=installed() / "tasks-text",
        files=files | {"page": HERE / "page.html"},
        jobs=[texts for _, texts in jobs],
    )
