"""Letting both forces practise a scenario, so that its verdict is about them and not their commander."""
