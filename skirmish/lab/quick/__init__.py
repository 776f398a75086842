"""A quick battle: any two forces, on a table and a mission that are made to suit them."""
