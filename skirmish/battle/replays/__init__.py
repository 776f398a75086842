"""Events as numbers and as JSON, and the files that keep them."""
