"""What would follow from an option, in wounds, points and danger. No option is described by the name of a rule."""
