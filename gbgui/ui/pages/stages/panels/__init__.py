"""The panels of the Stages page. They do not import one another."""
