"""A campaign at the terminal: its console, its loop, and the window that its battles open."""
