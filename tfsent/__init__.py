"""From labelled text to one small `.tflite` sentiment model. Importing this loads nothing heavy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tfsent.errors import TfsentError

if TYPE_CHECKING:
    from tfsent.api.convert import convert, verify
    from tfsent.data import ReadOptions
    from tfsent.reporting.profiling import profile
    from tfsent.api.inspect import evaluate, inspect
    from tfsent.api.train import train
    from tfsent.runtime.classifier import Classifier, load
    from tfsent.runtime.prediction import Prediction
    from tfsent.runs.folder import load_run

__version__ = "0.1.0"
__all__ = [
    "Classifier",
    "Prediction",
    "ReadOptions",
    "TfsentError",
    "convert",
    "evaluate",
    "inspect",
    "load",
    "load_run",
    "profile",
    "train",
    "verify",
]
_HOMES = {
    "Classifier": "runtime.classifier",
    "Prediction": "runtime.prediction",
    "ReadOptions": "data",
    "convert": "conversion",
    "evaluate": "inspection",
    "inspect": "inspection",
    "load": "runtime.classifier",
    "load_run": "training.run_folder",
    "profile": "evaluation.profiling",
    "train": "pipeline",
    "verify": "conversion",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tfsent' has no attribute {name!r}")
    return getattr(import_module(f"tfsent.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
