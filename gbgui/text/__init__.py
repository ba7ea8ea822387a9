"""Text to values, and values to text."""
