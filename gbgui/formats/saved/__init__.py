"""The .gbgui document."""
