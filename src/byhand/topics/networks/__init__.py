"""Topics in the area of networks."""
