"""Bar charts for notebooks. Needs the `plot` extra."""

import io
import warnings
from dataclasses import dataclass
from typing import Any

from rich.cells import cell_len

from tfsent.console import printable
from tfsent.errors import TfsentError

# In inches.
_PANEL, _ROW, _TITLE, _CELL, _MARGIN = 2.4, 0.35, 0.4, 0.09, 0.2


@dataclass(frozen=True, repr=False)
class Chart:
    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


def bar_charts(table: Any) -> Chart:
    """A panel for each column of a DataFrame of numbers, with a bar for each row.

    Panels share a scale if no number is above 1. Labels stay text in the SVG, so the browser
    draws them: Chinese needs no font on the machine that runs the notebook.
    """
    if table.empty:
        raise TfsentError("The table is empty. Give at least one row and one column of numbers.")
    import matplotlib

    style: Any = {"svg.fonttype": "none", "text.parse_math": False}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        svg = io.StringIO()
        _draw(table).savefig(svg, format="svg")
    return Chart(svg.getvalue())


def _draw(table: Any) -> Any:
    from matplotlib.figure import Figure

    names = [printable(name) for name in table.index]
    # Matplotlib cannot measure glyphs that it lacks, so the room for them is set here.
    left = _MARGIN + _CELL * max(map(cell_len, names))
    width, height = left + _PANEL * len(table.columns), _TITLE + _ROW * len(names)
    figure = Figure(figsize=(width, height))
    figure.subplots_adjust(left / width, 0, 1, 1 - _TITLE / height, wspace=0.05)
    are_shares = bool(table.to_numpy().max() <= 1)
    panels = figure.subplots(1, table.shape[1], sharex=are_shares, sharey=True, squeeze=False)[0]
    for index, (panel, (title, values)) in enumerate(zip(panels, table.items(), strict=True)):
        bars = panel.barh(range(len(names)), values, height=0.65, color=f"C{index}")
        panel.bar_label(bars, [f"{round(value, 3):,g}" for value in values], padding=3)
        panel.set_title(printable(title), loc="left", fontsize="medium")
        panel.margins(x=0.35)
        panel.set_xticks([])
        panel.set_frame_on(False)
        panel.tick_params(left=False)
    panels[0].set_yticks(range(len(names)), names)
    panels[0].invert_yaxis()
    return figure
