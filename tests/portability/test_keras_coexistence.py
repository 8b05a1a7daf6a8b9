"""tfsent uses Keras 2. Whichever is imported first, the user's Keras 3 must keep working."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

pytestmark = pytest.mark.skipif(not find_spec("tf_keras"), reason="needs the train extra")

USERS_KERAS = """
import keras, numpy as np, tensorflow as tf
assert keras.__version__.startswith("3.") and tf.keras.Model is keras.Model
net = tf.keras.Sequential([tf.keras.layers.Dense(1)])
net.compile(tf.keras.optimizers.SGD(0.1), "mse")
losses = net.fit(np.ones((4, 1)), np.full(4, 9.0), epochs=2, verbose=0).history["loss"]
assert losses[1] < losses[0]
"""
TFSENT = """
import os, tfsent
rows = [(f"{thing}{word}", label) for thing in "书房车茶酒菜"
        for word, label in (("很好", "positive"), ("很差", "negative"))]
run = tfsent.train(rows, arch="char-cnn", epochs=1)
assert {"pruned", "quantized"} <= set(run.metrics["stages"])
assert "TF_USE_LEGACY_KERAS" not in os.environ
"""


@pytest.mark.parametrize(
    "script",
    [USERS_KERAS + TFSENT + USERS_KERAS, TFSENT + USERS_KERAS],
    ids=["keras first", "tfsent first"],
)
def test_keras_3_and_tfsent_share_a_process(script):
    environment = {key: value for key, value in os.environ.items() if key != "TF_USE_LEGACY_KERAS"}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)
