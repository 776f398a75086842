"""All that a person would consider doing, listed from the rules."""
