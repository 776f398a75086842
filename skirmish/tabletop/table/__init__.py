"""Drawing the table and what stands on it."""
