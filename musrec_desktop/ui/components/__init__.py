"""Lists, covers and chips that show the library's tracks and tags, for pages and panels."""
