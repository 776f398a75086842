"""The job board: what each day offers, and what comes of taking a job or of leaving it."""
