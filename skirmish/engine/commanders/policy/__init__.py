"""The learned scorer that makes every choice, the critic that judges a battle, and their gradients."""
