import functools
import os
from pathlib import Path

import pytest

from tfsent.api.checking import source_run

pytest.register_assert_rewrite("shared_cases")

from shared_cases import REFUSED, make_subject  # noqa: E402


@pytest.fixture(scope="session")
def tools():
    """The folder of other runtimes. Once a script has named it, a missing one is a failure."""
    if "TFSENT_TOOLS" not in os.environ:
        pytest.skip("run by the scripts in .ci and android_demo, which install the tools")
    return Path(os.environ["TFSENT_TOOLS"])


@pytest.fixture(scope="session")
def subject(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return functools.cache(lambda name: make_subject(name, folder))


@pytest.fixture(scope="session")
def encoder_run(make_bert):
    return source_run(make_bert(["negative", "positive"]), None, None, None)


@pytest.fixture(scope="session")
def refused(tmp_path_factory):
    """The path of each file that no runtime may open."""
    folder = tmp_path_factory.mktemp("refused")
    for name, (content, _) in REFUSED.items():
        (folder / f"{name}.tflite").write_bytes(content())
    return {path.stem: path for path in folder.iterdir()}
