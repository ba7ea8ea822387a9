"""How good a model is: its metrics, on the rows that it was fitted to and on others."""
