"""Fits the head alone on the frozen encoder, so that tuning starts from a good one.

A random head would send noise through the encoder, which few rows cannot undo (Kumar et al., 2022).
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from tfsent.console import say
from tfsent.data import Dataset
from tfsent.layers.backend import keras, tf
from tfsent.layers.scoring import outputs_of
from tfsent.runs.run import Run
from tfsent.training.batches import Examples

_PRIOR_VARIANCE = 5.0
"""Of each weight, for vectors 1 from their mean. A surer head leaves tuning no slope."""
_MOST_ROWS, _MOST_ITERATIONS = 3000, 200


def with_fitted_head(run: Run, train: Dataset) -> Run:
    """A head that the run has is kept, and corrected."""
    sample = train.take(np.random.default_rng(run.recipe.seed).permutation(len(train))[:_MOST_ROWS])
    say(f"Fitting the head on {len(sample):,} examples.")
    examples, model = Examples.of(sample, run.encoder, run.family.window(run)), run.build()
    pooled = keras.Model(model.input, model.get_layer("classifier").input)
    vectors = outputs_of(pooled)(examples.inputs)
    kernel = run.weights.get(
        "classifier/kernel", np.zeros((vectors.shape[1], len(run.labels)), "f")
    )
    bias = run.weights.get("classifier/bias", np.float32(0))
    before = vectors @ kernel + bias
    centre = vectors.mean(axis=0)
    spread = np.linalg.norm(vectors - centre, axis=1).mean() + 1e-9
    features = np.column_stack([(vectors - centre) / spread, np.ones(len(vectors), "f")])

    def loss_and_slope(flat: np.ndarray) -> tuple[float, np.ndarray]:
        head = tf.constant(flat.reshape(features.shape[1], -1), tf.float32)
        with tf.GradientTape() as tape:
            tape.watch(head)
            losses = run.head.losses(examples.targets, before + tf.matmul(features, head))
            loss = tf.reduce_sum(losses * examples.weights) + tf.nn.l2_loss(head) / _PRIOR_VARIANCE
        return float(loss), tape.gradient(loss, head).numpy().ravel().astype(float)

    start = np.zeros(features.shape[1] * len(run.labels))
    options = {"maxiter": _MOST_ITERATIONS}
    found = minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", options=options).x
    head = found.reshape(features.shape[1], -1).astype(np.float32)
    added = head[:-1] / spread
    fitted = {
        "classifier/kernel": kernel + added,
        "classifier/bias": bias + head[-1] - centre @ added,
    }
    return replace(run, weights=run.weights | fitted)
