"""The notebooks, top to bottom. .ci/notebooks.sh runs these on Colab's Python and versions."""

import json
import os
import re
import shutil
from importlib.metadata import version
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
INSTALL = 1
# The install cell replaces packages, which only an environment made for the purpose may suffer.
MAY_INSTALL = "TFSENT_DISPOSABLE_ENVIRONMENT" in os.environ
# Replacing one of these on Colab needs a restart.
HELD = ("tensorflow", "tf-keras", "numpy", "pandas")


def test_the_notebooks_share_one_install_cell_and_hold_no_output():
    notebooks = [json.loads(path.read_bytes())["cells"] for path in NOTEBOOKS]
    assert len(notebooks) == 3
    assert len({"".join(cells[INSTALL]["source"]) for cells in notebooks}) == 1
    assert not any(cell.get("outputs") for cells in notebooks for cell in cells)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_tables_and_a_chart(path, tmp_path):
    if not MAY_INSTALL:
        for name in ("nbclient", "ipykernel", "ipywidgets"):
            pytest.importorskip(name, reason=f"install {name}, or run .ci/notebooks.sh")
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        cell.source = re.sub("(?m)^EPOCHS = None", "EPOCHS = 1", cell.source)
    install = notebook.cells[INSTALL]
    if MAY_INSTALL and path == NOTEBOOKS[0]:
        _copy_sources(tmp_path)
        notebook.cells.insert(0, nbformat.v4.new_code_cell("import chardet, keras"))
    else:
        install.source = re.sub("(?m)^%pip .*", "", install.source)
    (tmp_path / "notebooks").mkdir()
    if path == NOTEBOOKS[0]:
        _upload_a_csv(install, tmp_path / "notebooks")
    before = list(map(version, HELD))
    NotebookClient(notebook, timeout=600).execute(cwd=tmp_path / "notebooks")

    assert list(map(version, HELD)) == before
    outputs = [
        output for cell in notebook.cells[INSTALL + 2 :] for output in cell.get("outputs", [])
    ]
    results = [output.data for output in outputs if output.output_type == "execute_result"]
    charts = [result for result in results if "image/svg+xml" in result]
    tables = [result for result in results if "<table" in result.get("text/html", "")]
    assert charts and tables and len(charts) + len(tables) == len(results)
    assert "Warning" not in "".join(output.get("text", "") for output in outputs)
    assert list((tmp_path / "notebooks").glob("*.tflite"))
    if path == NOTEBOOKS[0]:
        assert (tmp_path / "notebooks" / "downloaded").read_bytes()[4:8] == b"TFL3"
        assert "账单" in charts[0]["image/svg+xml"]


def _upload_a_csv(install, folder):
    """Stands in for Colab's two dialogs. The file is as Excel saves one, with labels of its own."""
    topics = {"账单": ["发票开错了", "多扣了一次钱"], "物流": ["快递还没到", "包裹送错了地方"]}
    rows = [
        f"{day}号{text},{topic}"
        for day in range(1, 16)
        for topic, texts in topics.items()
        for text in texts
    ]
    (folder / "我的.csv").write_text("\r\n".join(["内容,类别", *rows]), "gbk")
    install.source += """
import shutil, types
sys.modules["google.colab"] = sys.modules["google.colab.files"] = types.SimpleNamespace(
    upload=lambda: {"我的.csv": b""}, download=lambda name: shutil.copy(name, "downloaded")
)"""


def _copy_sources(target):
    """pip builds inside the folder that it is given, so it gets a copy."""
    for name in ("tfsent", "converters"):
        shutil.copytree(ROOT / name, target / name, symlinks=True)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, target)
