"""What the user made: a table, its roles, the settings, and edits to them."""
