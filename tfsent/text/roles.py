"""What each token is to an aspect model."""

import numpy as np

PADDING, MARKER, TEXT, MENTION, ASPECT, END = range(6)
"""A mention is a token of the text that the aspect has too. `END` closes the aspect."""


def mask(*chosen: int) -> np.ndarray:
    """By role: 1.0 for the chosen ones."""
    return np.isin(np.arange(END + 1), chosen).astype(np.float32)
