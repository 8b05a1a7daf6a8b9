"""What the linear path knows of an entry before it meets any data."""

import numpy as np

from tfsent.families.general import general_start
from tfsent.families.registry import load_run
from tfsent.layers.weights import EMBEDDINGS
from tfsent.text.lexicon import Lexicon

_RARITY_POWER = 1.2
_RANK_OFFSET = 8


def meanings(lexicon: Lexicon) -> np.ndarray:
    """Its general vector beside the bundled model's, which knows tone. Rarer words count more."""
    general, bundled = general_start(), load_run()
    rows = np.array([bundled.lexicon.ids.get(entry, -1) for entry in lexicon.entries])
    tones = bundled.weights[EMBEDDINGS]
    tones = tones[rows] * (rows >= 0)[:, None] / np.linalg.norm(tones, axis=1).mean()
    ranks = np.array([general.ranks.get(entry, 0) for entry in lexicon.entries])
    rarity = np.log(ranks + _RANK_OFFSET) ** _RARITY_POWER
    vectors = np.hstack([general.table(lexicon), tones]) * (rarity / rarity.max())[:, None]
    return vectors.astype(np.float32)
