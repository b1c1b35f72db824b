"""The working, the tree and the list of outcomes as documents, diagrams, JSON and CSV."""
