"""The Python face of the engine: packing, battles, events and their story."""
