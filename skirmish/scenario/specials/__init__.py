"""The language of special rules: from what a designer writes to what the engine runs and a card says."""
