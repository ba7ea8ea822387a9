"""Gradient boosting, one step at a time."""
