"""What goals and candidates are worth, by the weights of the unit that is to act."""
