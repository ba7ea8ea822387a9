"""A `Picture`, which is plain data, shown on pyqtgraph. No other package imports pyqtgraph."""
