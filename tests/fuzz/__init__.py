"""Feeds damaged input to everything that reads what users write."""
