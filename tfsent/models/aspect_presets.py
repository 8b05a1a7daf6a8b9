"""By aspect architecture and preset, what differs from the defaults of `Recipe`."""

from typing import Any

_ALBERT = {"hidden": 128, "batch_size": 16, "weight_decay": 0.01}
_STUDENT = {
    "passes": 4,
    "edits": 4,
    "epochs": 1,
    "batch_size": 32,
    "learning_rate": 2e-4,
    "sparsity": 0.1,
    "pruning_epochs": 0.08,
    "qat_epochs": 0.06,
}
_LIGHT = {
    "hidden": 64,
    "edits": 50,
    "epochs": 1,
    "batch_size": 64,
    "learning_rate": 8e-3,
    "dropout": 0.05,
    "sparsity": 0.2,
    "pruning_epochs": 0.15,
    "qat_epochs": 0.05,
}

ASPECT_PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "albert-bigru": {
        "small": _ALBERT | _STUDENT,
        # Its passes come from ALBERT's own configuration.
        "paper": _ALBERT | {"epochs": 4, "learning_rate": 2e-5, "sparsity": 0, "qat_epochs": 0.15},
    },
    "light-bigru": {"small": _LIGHT, "paper": _LIGHT | {"hidden": 128}},
}
