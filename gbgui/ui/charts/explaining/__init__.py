"""What the features do in a model: to one row, over the rows, and along their own values."""
