"""The Stages page: one stage, phase by phase."""
