"""The mathematics of boosting, on arrays."""
