"""Why this split: a node's candidates."""
