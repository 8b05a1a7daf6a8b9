from xml.etree import ElementTree

import pytest

from tfsent.errors import TfsentError
from tfsent.plots import bar_charts

pd = pytest.importorskip("pandas")
pytest.importorskip("matplotlib")


def test_labels_and_values_reach_the_browser_as_text(recwarn):
    names = ["屏幕😀", "<script>&", "$5 or $x^$", "bell\a"]
    table = pd.DataFrame({"正面": [0.25, 0.5, 0, 1234.5]}, index=names)
    svg = ElementTree.fromstring(bar_charts(table).svg)
    shown = {node.text for node in svg.iterfind(".//{*}text")}
    assert shown == {*names[:3], r"bell\x07", "正面", "0.25", "0.5", "0", "1,234.5"}
    assert not [each for each in recwarn if "Glyph" in str(each.message)]


def test_an_empty_table_is_refused():
    with pytest.raises(TfsentError, match="empty"):
        bar_charts(pd.DataFrame())
