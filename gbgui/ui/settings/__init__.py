"""The controls for the target, the features and the settings."""
