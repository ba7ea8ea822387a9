"""The Practice page: generated problems, checked and explained."""
