"""Where a phase of training stands, so that an interrupted one can go on."""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tfsent.files import atomic_write
from tfsent.layers.weights import Weights

_BEST = "best:"


@dataclass
class Checkpoint:
    step: int = 0
    state: list[np.ndarray] = field(default_factory=list)
    """Every variable of the model, its wrappers and the optimizers. Empty once finished."""
    merit: tuple[float, ...] = (-1.0, 0.0)
    """Of the best epoch so far: as `Task.merit` gives it."""
    best: Weights = field(default_factory=dict)

    def save(self, path: Path) -> None:
        arrays = {f"{_BEST}{name}": values for name, values in self.best.items()}
        with atomic_write(path) as scratch:
            np.savez(scratch, *self.state, step=self.step, merit=self.merit, **arrays)  # type: ignore[arg-type]

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        """The start, if there is none to go on from."""
        try:
            stored = dict(np.load(path, allow_pickle=False))
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):
            return cls()
        return cls(
            int(stored["step"]),
            [values for name, values in stored.items() if name.startswith("arr_")],
            tuple(stored["merit"].tolist()),
            {key.removeprefix(_BEST): stored[key] for key in stored if key.startswith(_BEST)},
        )
