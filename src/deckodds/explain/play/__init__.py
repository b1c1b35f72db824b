"""One play of a model with real cards, told line by line."""
