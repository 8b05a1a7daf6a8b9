"""The npm package as `npm pack` makes it, installed in an empty folder, in Chromium."""

import shutil
import subprocess
from pathlib import Path

import pytest
from shared_cases import MODELS, REFUSED

from benchmarks.browser import REPOSITORY, in_chromium

WEB = REPOSITORY / "web"
MANUAL = (REPOSITORY / "docs" / "platforms.md").read_text(encoding="utf-8")
TYPED_USE = """
import { type Classifier, type Prediction, type Term, load } from "tfsent";
const model: Classifier = await load(new Uint8Array());
const answer: Prediction = await model.predict("text", { aspect: "food" });
export const label: string | null = answer.label;
export const score: number = answer.scores[answer.labels[0]];
const [term]: Term[] = await model.find("text");
export const found: string = "text".slice(term.start, term.end);
export const chance: number = term.scores[term.label];
// @ts-expect-error
await model.predict(1);
"""


@pytest.fixture(scope="module")
def app(tools, subject, tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    subprocess.run(["npm", "pack", "--pack-destination", folder], cwd=WEB, check=True)
    [packed] = folder.iterdir()
    subprocess.run(["npm", "install", "--no-audit", "--prefix", folder, packed], check=True)
    example = MANUAL.split("```html")[1].split("```")[0]
    (folder / "index.html").write_text(example, encoding="utf-8")
    shutil.copy(subject("bundled").path, folder / "model.tflite")
    return folder


@pytest.fixture(scope="module")
def results(app, subject, refused):
    return in_chromium(
        Path(__file__).with_name("drive_package.mjs"),
        root=app,
        files=refused | {name: subject(name).path for name in [*MODELS, "one-graph"]},
        cases={name: subject(name).cases(100) for name in MODELS},
        refused=list(refused),
    )


def tolerance(model):
    """Int8 kernels round activations, so the last bit of a float can move a probability."""
    return 0.03 if model.reference.info.precision == "int8" else 1e-4


@pytest.mark.parametrize("name", MODELS)
def test_the_package_answers_as_python_does(name, results, subject):
    model = subject(name)
    # Rounding can also tip a term that is barely one in or out.
    may_differ = 0.02 if name == "bundled-aspects" else 0
    model.check(model.cases(100), results["answers"][name], tolerance(model), may_differ)


def test_the_documented_page_answers_as_python_does(results, subject):
    model = subject("bundled")
    expected = model.reference.predict("房间很干净")
    label, scores = results["example"]
    assert (label, scores) == (expected.label, pytest.approx(expected.scores, abs=tolerance(model)))


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused(name, results):
    assert results["refusals"][name].startswith("TfsentError")
    assert REFUSED[name][1] in results["refusals"][name]


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        ("aborted", "AbortError"),
        ("abortedFind", "AbortError"),
        ("noTerms", "finds no terms"),
        ("noAspectToFind", "or find(text)"),
        ("unknownCategory", "It knows: Food, 房间"),
        ("oneGraph", "Convert it without --length"),
        ("closedMeanwhile", "is closed"),
        ("extraAspect", "takes no aspect"),
        ("noAspect", "answers per aspect"),
        ("noText", "as a string"),
        ("missing", "status 404"),
    ],
)
def test_a_call_that_cannot_be_answered_says_why(misuse, message, results):
    assert message in results["misuse"][misuse]


def test_the_types_check_a_program(app):
    (app / "use.mts").write_text(TYPED_USE)
    options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext"]
    subprocess.run(
        [WEB / "node_modules" / ".bin" / "tsc", *options, "use.mts"], cwd=app, check=True
    )
