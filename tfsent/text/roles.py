"""What each token is to an aspect model."""

import numpy as np

COUNT = 6
PADDING, MARKER, TEXT, MENTION, ASPECT, END = range(COUNT)
"""A mention is a token of the text that the aspect has too. `END` closes the aspect."""
REAL = (MARKER, TEXT, MENTION, ASPECT, END)


def mask(*chosen: int) -> np.ndarray:
    """By role: 1.0 for the chosen ones."""
    return np.isin(np.arange(COUNT), chosen).astype(np.float32)
