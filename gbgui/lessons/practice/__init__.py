"""Practice problems drawn from a seed, worked and marked in exact arithmetic."""
