"""One update of the weights, as a single traced function."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tfsent.layers.backend import keras, tf
from tfsent.layers.scoring import input_specs
from tfsent.layers.weights import is_matrix
from tfsent.runs.run import Run


@dataclass(frozen=True)
class Phase:
    """A stretch of training. The learning rate warms up and then falls linearly to zero."""

    title: str
    steps: int
    learning_rate: float
    rate_factor: Callable[[str], float] = lambda name: 1.0
    """Scales the learning rate of each weight, by name. 0 freezes it."""
    keeps_best: bool = True
    """Whether the best dev epoch is kept, rather than the last."""
    start_competes: bool = False
    """Whether the weights that it starts with may be the ones kept."""
    warm_up: float = 0.05
    """As a share of the steps."""


@dataclass(frozen=True)
class Learner:
    """A model to train, perhaps wrapped by TFMOT, and the plain variables inside it by name."""

    model: Any
    variables: dict[str, Any]
    read: Callable[[], dict[str, Any]]
    """The weights as the model uses them: masked or rounded, if it is wrapped."""
    before_step: Callable[[Any], None] = lambda step: None


def make_step(
    learner: Learner, phase: Phase, run: Run, temperature: float
) -> tuple[Callable[..., Any], list[Any]]:
    """A function of (step, inputs, targets, weights), and the optimizers' variables."""
    recipe, head, strategy = run.recipe, run.head, tf.distribute.get_strategy()
    rate = tf.Variable(0.0, trainable=False)
    groups: dict[float, list[Any]] = {}
    for name, variable in learner.variables.items():
        if variable.trainable and phase.rate_factor(name):
            groups.setdefault(phase.rate_factor(name), []).append(variable)
    trained = [variable for group in groups.values() for variable in group]
    matrices = {
        name: variable
        for name, variable in learner.variables.items()
        if is_matrix(name) and phase.rate_factor(name)
    }
    # The legacy Adam is one fused kernel; the newer one is a dozen passes over each weight.
    optimizers = {k: keras.optimizers.legacy.Adam(lambda k=k: k * rate) for k in groups}

    def learn(inputs: dict[str, Any], targets: Any, weights: Any) -> None:
        # Seeds this graph's dropout, where `tf.random.set_seed` would reseed the whole process.
        tf.compat.v1.get_default_graph().seed = recipe.seed
        total = tf.cast(tf.size(weights), tf.float32)
        if strategy.num_replicas_in_sync > 1:
            inputs, targets, weights = tf.nest.map_structure(_my_share, (inputs, targets, weights))
        if temperature != 1:
            targets = head.probabilities(head.logits(targets) / temperature)
        with tf.GradientTape() as tape:
            logits = learner.model(inputs, training=True) / temperature
            losses = head.losses(targets, logits)
            loss = temperature**2 * tf.reduce_sum(losses * weights) / total
            loss += sum(learner.model.losses) / strategy.num_replicas_in_sync
            if recipe.l2:
                squares = 2 * tf.add_n([tf.nn.l2_loss(each) for each in matrices.values()])
                loss += recipe.l2 * squares / strategy.num_replicas_in_sync
        gradients = tape.gradient(loss, trained, unconnected_gradients="zero")
        clipped = iter(tf.clip_by_global_norm(gradients, 1.0)[0])
        for factor, group in groups.items():
            pairs = [(tf.convert_to_tensor(next(clipped)), variable) for variable in group]
            optimizers[factor].apply_gradients(pairs)

    specs = [
        tf.TensorSpec([], tf.int64),
        input_specs(learner.model),
        tf.TensorSpec([None] * len(learner.model.output.shape)),
        tf.TensorSpec([None]),
    ]

    @tf.function(input_signature=specs, autograph=False)
    def step(index: Any, *batch: Any) -> None:
        done = (tf.cast(index, tf.float32) + 0.5) / phase.steps
        rising, falling = done / phase.warm_up, (1 - done) / (1 - phase.warm_up)
        rate.assign(phase.learning_rate * tf.minimum(rising, falling))
        learner.before_step(index)
        strategy.run(learn, batch)
        for name, matrix in matrices.items() if recipe.weight_decay else ():
            matrix.assign(matrix * (1 - rate * (phase.rate_factor(name) * recipe.weight_decay)))

    # Made up front, the slots spare `tf.function` a second trace and can be restored.
    for factor, group in groups.items():
        optimizers[factor]._create_all_weights(group)
    return step, [variable for each in optimizers.values() for variable in each.weights]


def _my_share(rows: Any) -> Any:
    """Every worker makes the same batches, and each replica takes its part of them."""
    replica = tf.distribute.get_replica_context()
    count = replica.num_replicas_in_sync
    return rows[tf.cast(replica.replica_id_in_sync_group, tf.int32) :: count]
