"""Says what to install when the light install is asked to do more."""

from importlib.util import find_spec

from tfsent.errors import TfsentError

_TRAINING = ("tensorflow", "tf_keras", "tensorflow_model_optimization", "jieba", "opencc")


def require_training(what: str) -> None:
    if missing := [name for name in _TRAINING if find_spec(name) is None]:
        raise TfsentError(
            f"{what} needs {missing[0]}, which the light install leaves out."
            ' In the tfsent folder, run: pip install ".[train]"'
        )
