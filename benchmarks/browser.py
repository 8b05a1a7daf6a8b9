"""The web package in Chromium, with the same LiteRT.js as the demo page."""

import json
import subprocess
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).parents[1]
HARNESS = REPOSITORY / "web" / "harness"


def browser_median_us(model_path: Path | str, texts: list[str]) -> float:
    return in_chromium(HARNESS / "time.js", files={"model": model_path}, texts=texts)


def in_chromium(script: Path, root: Path = REPOSITORY, **request: Any) -> Any:
    """What a Playwright script returns, with `root` served. See web/harness/main.js."""
    given = json.dumps({"root": root, **request}, default=str).encode()
    return json.loads(subprocess.check_output([HARNESS / "run.sh", script], input=given))
