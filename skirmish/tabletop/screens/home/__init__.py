"""The first screen, and what opens straight from it: a new scenario, a game and a brawl."""
