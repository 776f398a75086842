"""What specials are worth, judged by what their phrases do. None is known here by name."""
