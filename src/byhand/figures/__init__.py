"""Figures: a few kinds as data, and their drawing as SVG."""
