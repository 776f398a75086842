"""The battle rules. They know nothing of commanders."""
