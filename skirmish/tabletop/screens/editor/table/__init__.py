"""The editor's table: showing a draft, and moving and drawing things on it."""
