"""The window: it draws positions, animates events and turns clicks into actions. It holds no rule."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # stdout is for results
