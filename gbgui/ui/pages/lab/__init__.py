"""The Lab page: one line search on a typed r and h."""
