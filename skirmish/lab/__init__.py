"""Many battles at once, and what can honestly be said from them."""
