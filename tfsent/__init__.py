"""From labelled text to one small `.tflite` sentiment model. Importing this loads nothing heavy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tfsent.errors import TfsentError

if TYPE_CHECKING:
    from tfsent.api.convert import convert
    from tfsent.api.evaluate import evaluate
    from tfsent.api.inspect import inspect
    from tfsent.api.profile import profile
    from tfsent.api.summarize import summarize
    from tfsent.api.train import train
    from tfsent.api.verify import verify
    from tfsent.data import ReadOptions
    from tfsent.families.registry import load_run
    from tfsent.runtime.classifier import Classifier, load
    from tfsent.runtime.prediction import Prediction
    from tfsent.runtime.terms import Term

__version__ = "0.1.0"
__all__ = [
    "Classifier",
    "Prediction",
    "ReadOptions",
    "Term",
    "TfsentError",
    "convert",
    "evaluate",
    "inspect",
    "load",
    "load_run",
    "profile",
    "summarize",
    "train",
    "verify",
]
_HOMES = {
    "Classifier": "runtime.classifier",
    "Prediction": "runtime.prediction",
    "ReadOptions": "data",
    "Term": "runtime.terms",
    "load": "runtime.classifier",
    "load_run": "families.registry",
    **{
        verb: f"api.{verb}"
        for verb in ("convert", "evaluate", "inspect", "profile", "summarize", "train", "verify")
    },
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tfsent' has no attribute {name!r}")
    return getattr(import_module(f"tfsent.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
