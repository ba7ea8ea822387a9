"""Windows builds, made and tried on Linux."""
