"""What is run in a clone, and is not shipped."""
