"""What is wrong with a scenario, and what is probably not as was meant."""
