"""Fitting: the boosting loop, and a run that can be revisited at any stage."""
