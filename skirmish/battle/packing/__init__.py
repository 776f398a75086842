"""A scenario as the structs that the engine reads."""
