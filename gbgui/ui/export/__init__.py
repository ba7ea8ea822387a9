"""What leaves the window: pictures, tables and reports."""
