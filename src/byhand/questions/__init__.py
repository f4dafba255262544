"""A question as data, whoever wrote it, and the one rule for what is right."""
