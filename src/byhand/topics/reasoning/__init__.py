"""Search, reasoning and decisions."""
