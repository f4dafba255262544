"""A plain function as a topic: its source, its traced run and its layout."""
