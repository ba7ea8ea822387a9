"""Moved to `gbgui.ui.plot`."""

from gbgui.ui.plot.marks import EVERYWHERE as EVERYWHERE
from gbgui.ui.plot.marks import Box as Box
from gbgui.ui.plot.marks import Mark as Mark
from gbgui.ui.plot.marks import Polyline
from gbgui.ui.plot.marks import Segments as Segments
from gbgui.ui.plot.marks import Tiles as Tiles

Line = Polyline
