"""The sizes of the tagger's network, which Keras and the ops must agree on."""

TAPS = 9
"""How many units a layer mixes. XNNPACK has a depthwise kernel for just this many."""
PRIOR_UNITS = 8.0
"""The text's mean counts this many empty units more, so that it also tells the length."""


def spacing(layer: int) -> int:
    """Every other layer skips every other unit, to reach further."""
    return 1 + layer % 2


def reads_whole_text(layer: int) -> bool:
    return layer == 2
