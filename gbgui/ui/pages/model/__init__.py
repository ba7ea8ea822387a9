"""The Model page: the run so far, read as one model."""
