"""Suitability maps and capture the flag in the window."""
