"""Tables in and out, saved documents and reports."""
