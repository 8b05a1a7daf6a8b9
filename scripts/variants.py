"""Writes tfsent/bundled/variants.json as source for the Java library and the npm package.

As source, it needs no loading, and goes wherever their code is copied or bundled.
Run `python -m scripts.variants` after a change to that file.
"""

import json
from itertools import chain
from pathlib import Path

from tfsent.runtime.mentions import VARIANTS

REPOSITORY = Path(__file__).parents[1]
JAVA = """package org.tfsent;

// Written by scripts/variants.py.
// {source}
final class Variants {{
  static final String TRADITIONAL = {traditional};
  static final String SIMPLIFIED = {simplified};
  /** Each irregular word, then its singular. */
  static final String SINGULARS = {pairs};

  private Variants() {{}}
}}
"""
JAVASCRIPT = """// Written by scripts/variants.py.
// {source}

/** @type {{string}} */
export const TRADITIONAL = {traditional};
/** @type {{string}} */
export const SIMPLIFIED = {simplified};
export const SINGULARS = new Map(Object.entries({singulars}));
"""
TARGETS = {
    "android_demo/library/src/main/java/org/tfsent/Variants.java": JAVA,
    "web/src/variants.js": JAVASCRIPT,
}


def sources() -> dict[Path, str]:
    variants = json.loads(VARIANTS.read_bytes())
    variants["pairs"] = " ".join(chain(*variants["singulars"].items()))
    fields = {name: json.dumps(value, ensure_ascii=False) for name, value in variants.items()}
    fields["source"] = variants["source"]
    return {REPOSITORY / path: template.format(**fields) for path, template in TARGETS.items()}


if __name__ == "__main__":
    for path, source in sources().items():
        path.write_text(source, encoding="utf-8", newline="\n")
