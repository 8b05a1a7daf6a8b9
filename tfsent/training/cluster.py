"""Training on a GPU, or on several machines through `tf.distribute`."""

import os
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from tfsent.console import say
from tfsent.layers.backend import tf
from tfsent.quiet import quiet_stderr


def training_scope() -> AbstractContextManager[Any]:
    """Join the cluster in `TF_CONFIG`, unless the caller already has a strategy in scope."""
    if tf.config.list_physical_devices("GPU"):
        tf.config.experimental.enable_op_determinism()
        # TensorFloat-32 rounds too coarsely for the float32 parity check.
        tf.config.experimental.enable_tensor_float_32_execution(False)
    if os.environ.get("TF_CONFIG") and not tf.distribute.has_strategy():
        with quiet_stderr():
            strategy = tf.distribute.MultiWorkerMirroredStrategy()
        say(f"Training on {strategy.num_replicas_in_sync} replicas.")
        return strategy.scope()
    return nullcontext()


def is_chief() -> bool:
    """Whether this process is the one that writes files."""
    return getattr(tf.distribute.get_strategy().extended, "should_checkpoint", True)
