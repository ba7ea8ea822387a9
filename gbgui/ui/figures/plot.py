"""Moved to `gbgui.ui.plot`."""

from gbgui.ui.plot.plot import Plot as Plot
