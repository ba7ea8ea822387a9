"""Worked steps, set as formulas."""
