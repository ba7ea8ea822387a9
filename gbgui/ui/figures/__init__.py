"""Figures drawn from plain data, for the panels, the lab and exports."""
