"""Topics in the area of learning."""
