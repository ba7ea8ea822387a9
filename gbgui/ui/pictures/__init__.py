"""A frame turned into the pictures of its phases, for the panels and for reports."""
