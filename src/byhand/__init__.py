"""Worked examples in which every printed line is true on a calculator."""
