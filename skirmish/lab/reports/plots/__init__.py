"""Matplotlib figures, drawn with no display."""
