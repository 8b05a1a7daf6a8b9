"""web/index.html in Chromium, with LiteRT.js."""

import json
import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import tfsent

ROOT = Path(__file__).parents[2]
# Int8 kernels round activations, so the last bit of a float can move a probability.
TOLERANCES = {
    "bundled": 0.03,
    "sentence-float16": 1e-4,
    "aspect-float32": 1e-4,
    "albert-float32": 1e-4,
    "albert-int8": 0.03,
}


@pytest.fixture(scope="module")
def url(tools, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    (site / "web").mkdir()
    (site / "web" / "index.html").symlink_to(ROOT / "web" / "index.html")
    (site / "web" / "node_modules").symlink_to(tools / "browser" / "node_modules")
    (site / "tfsent").symlink_to(ROOT / "tfsent")
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/web/"
        server.shutdown()


@pytest.fixture(scope="module")
def visit(url, tools, model_file, cases_for):
    """By name, the cases typed into the page and what it showed. One visit, to save time."""
    jobs = {}
    for name in TOLERANCES:
        path = model_file(name)
        # Typing is slow, so every fifth case, and the last ones, which need windows.
        cases = cases_for(tfsent.load(path), 10)
        cases = cases[:-8:5] + cases[-8:]
        jobs[name] = {"model": None if name == "bundled" else str(path), "cases": cases}
    jobs["no model"] = {"model": __file__, "cases": []}
    request = {"url": url, "chromium": shutil.which("chromium"), "jobs": list(jobs.values())}
    output = subprocess.check_output(
        ["node", Path(__file__).with_name("drive_page.cjs")],
        input=json.dumps(request).encode(),
        env=os.environ | {"NODE_PATH": str(tools / "browser" / "node_modules")},
    )
    return {name: jobs[name] | shown for name, shown in zip(jobs, json.loads(output), strict=True)}


@pytest.mark.parametrize("name", TOLERANCES)
def test_the_page_shows_what_python_answers(name, visit, model_file):
    model = tfsent.load(model_file(name))
    for case, shown in zip(visit[name]["cases"], visit[name]["answers"], strict=True):
        assert shown == pytest.approx(model.predict(*case).scores, abs=TOLERANCES[name]), case


def test_the_page_says_when_a_file_is_no_model(visit):
    assert "Is it a tfsent model?" in visit["no model"]["status"]
