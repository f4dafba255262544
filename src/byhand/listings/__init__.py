"""A solution as Python: its listing, the replay of that, and the same by a library."""
