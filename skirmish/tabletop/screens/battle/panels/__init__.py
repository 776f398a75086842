"""The parts of the battle screen round the table."""
