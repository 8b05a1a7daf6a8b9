"""Brings the manifest of a run from an earlier format to today's."""

from typing import Any

from tfsent.runtime.contract import NO_VERDICT


def migrated(manifest: dict[str, Any]) -> dict[str, Any]:
    if manifest["format"] < 2:
        recipe = manifest["recipe"]
        per_aspect = recipe["arch"] in ("albert-bigru", "light-bigru")
        added = {
            "family": recipe["arch"] if per_aspect else "mc-ggru",
            "task": "aspect" if per_aspect else "sentence",
            "unread": [label for label in manifest["labels"] if label in NO_VERDICT],
        }
        manifest = manifest | {"recipe": recipe | added, "thresholds": []}
    if manifest["format"] < 3 and (recipe := manifest["recipe"])["family"] == "albert-bigru":
        moved = {"family": "transformer", "encoder": recipe["albert"]}
        manifest = manifest | {"recipe": recipe | moved}
    return manifest
