"""Playing many battles: jobs, who plays them, and the store."""
