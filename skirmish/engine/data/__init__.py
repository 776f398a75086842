"""What the engine reads and writes: the game, its state and its events."""
