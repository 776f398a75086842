"""Pictures: figures, markers, dice, mats and terrain."""
