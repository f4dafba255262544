"""Exact numbers, expressions, and how both are printed."""
