"""A frame or plain numbers, drawn: for the pages and for reports alike."""
