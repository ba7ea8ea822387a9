"""The application and its one window, with the menus and bars around the pages."""
