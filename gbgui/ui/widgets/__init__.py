"""The theme, and small widgets that know nothing of boosting."""
