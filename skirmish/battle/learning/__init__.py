"""The one learner, which fits the stock veteran and drills a scenario."""
