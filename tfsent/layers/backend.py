"""TensorFlow, Keras 2 and TFMOT, imported quietly and in one place."""

import logging
import os
import platform

from tfsent.extras import broken_training
from tfsent.quiet import quiet_stderr

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
if platform.machine() in ("x86_64", "AMD64"):
    # TensorFlow leaves oneDNN off without AVX-512, though it tunes an encoder 1.5 times as fast.
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
_legacy_keras = os.environ.get("TF_USE_LEGACY_KERAS")

try:
    with quiet_stderr():
        import tensorflow as tf

        # Settle what `tf.keras` means before TFMOT asks for Keras 2 on everybody's behalf.
        tf.keras.Model  # noqa: B018
        import tensorflow_model_optimization as tfmot
        import tf_keras as keras

        tf.config.list_physical_devices()
except Exception as error:  # A mismatch with NumPy, for one, is an AttributeError.
    raise broken_training(error) from error

if _legacy_keras is None:
    os.environ.pop("TF_USE_LEGACY_KERAS", None)
else:
    os.environ["TF_USE_LEGACY_KERAS"] = _legacy_keras
tf.get_logger().setLevel(logging.ERROR)

__all__ = ["keras", "tf", "tfmot"]
