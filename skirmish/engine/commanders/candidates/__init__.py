"""What a unit might do, and turning one such candidate into a legal action."""
