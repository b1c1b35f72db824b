"""Why the answers are what they are: the working, the strategy, and sample plays."""
