"""Finding the way round obstacles, and following it."""
