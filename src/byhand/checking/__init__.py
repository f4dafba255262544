"""Printing each step as a line, and having sympy check it."""
