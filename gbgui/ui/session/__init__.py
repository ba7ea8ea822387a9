"""What is open: the state, and the background work that keeps its run up to date."""
