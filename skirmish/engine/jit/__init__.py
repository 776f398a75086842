"""Turning the engine's Python into machine code."""
