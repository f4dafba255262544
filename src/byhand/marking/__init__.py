"""Marking answers: reading them, judging them, and telling students and teachers the result."""
