"""The window's pages. They do not import one another."""
