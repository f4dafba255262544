"""Topics in the area of language."""
