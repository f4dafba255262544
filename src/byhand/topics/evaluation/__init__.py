"""Topics in the area of evaluation."""
