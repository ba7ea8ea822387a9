"""A model apart from its fitting: trees that predict and explain, and hold no data."""
