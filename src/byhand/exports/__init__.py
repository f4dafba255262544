"""Question pools for Moodle, Canvas and Anki."""
