"""The table editor: the data, with the numbers of the stage pinned beside it."""
