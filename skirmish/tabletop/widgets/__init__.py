"""Text, panels, buttons and their colours."""
