"""Binning, growing and replaying trees. Only `compiled` imports numba."""
