"""Says what to install when training is asked of an environment that cannot do it."""

import sys
from importlib.util import find_spec

from tfsent.errors import TfsentError

_TRAINING = (
    "tensorflow",
    "tf_keras",
    "tensorflow_model_optimization",
    "jieba",
    "opencc",
    "filelock",
    "scipy",
    "tokenizers",
)
_INSTALL = 'In the tfsent folder, run: pip install ".[train]"'


def require_training(what: str) -> None:
    if missing := [name for name in _TRAINING if find_spec(name) is None]:
        raise TfsentError(
            f"{what} needs {missing[0]}, which the light install leaves out. {_INSTALL}"
        )


def broken_training(error: Exception) -> TfsentError:
    """For when TensorFlow and TFMOT are installed, but do not import."""
    import numpy as np

    cause = f"{type(error).__name__}: {(str(error).strip().splitlines() or [''])[0][:150]}"
    if getattr(error, "name", None) == "distutils":
        cause += "; setuptools supplies it"
    elif np.lib.NumpyVersion(np.__version__) >= "2.6.0":
        cause += f"; TensorFlow needs NumPy below 2.6, and this is {np.__version__}"
    python = ".".join(map(str, sys.version_info[:2]))
    return TfsentError(
        f"TensorFlow or TFMOT cannot be imported on Python {python} ({cause}). {_INSTALL}"
    )
