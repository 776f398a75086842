"""The campaign in the window, on the same steps as the terminal."""
