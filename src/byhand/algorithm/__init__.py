"""A plain function as a topic: its source, its traced run, its layout, its listing and its replay."""
