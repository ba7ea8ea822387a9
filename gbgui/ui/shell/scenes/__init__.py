"""Scenes: a document's own, and those of a lesson."""
