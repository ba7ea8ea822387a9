"""A whole model: its equation, and a row followed through its trees."""
