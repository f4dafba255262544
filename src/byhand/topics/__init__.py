"""The built-in topics: a folder an area, a file a topic."""
