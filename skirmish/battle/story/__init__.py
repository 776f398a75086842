"""A battle in plain words: a sentence for each action, the dice behind it, and why it was won."""
