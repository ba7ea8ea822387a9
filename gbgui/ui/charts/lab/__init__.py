"""The lab's line search, drawn."""
