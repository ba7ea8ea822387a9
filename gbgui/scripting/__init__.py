"""What the command line and Python share. Messages name flags, which `api` turns into keywords."""
