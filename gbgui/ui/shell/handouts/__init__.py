"""Slides and animations, which are drawn from pages that never appear on the screen."""
