"""The steps of a campaign. Each is a generator that yields prompts, and is sent their answers."""
