"""The README's plot of accuracy against latency and size."""

from dataclasses import dataclass
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from tfsent.reporting.descriptions import size_text


@dataclass(frozen=True)
class Standing:
    name: str
    accuracies: list[float]
    latency_us: float
    size: int

    @property
    def accuracy(self) -> float:
        return sum(self.accuracies) / len(self.accuracies)


def draw(standings: list[Standing], path: Path) -> None:
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for each in standings:
        place, area = (each.latency_us, each.accuracy), 30 * (each.size / 1e6) ** 0.7
        axes.scatter(*place, area, "C0" if each.name.startswith("tfsent") else "0.6")
        # The first two nearly coincide, so their labels take a side each.
        side, align = (-1, "right") if each is standings[0] else (1, "left")
        offset = (side * (5 + area**0.5 / 2), 0)
        label = f"{each.name}: {size_text(each.size)}"
        axes.annotate(label, place, offset, textcoords="offset points", va="center", ha=align)
    axes.set(xscale="log", xlim=(2, 2e5), xlabel="µs a text, one thread (dots grow with size)")
    axes.set_ylabel("mean test accuracy, six sets, %")
    axes.margins(y=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tfsent"}):
        figure.savefig(path, metadata={"Date": None})
