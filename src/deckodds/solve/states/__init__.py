"""Counts a program by listing its states: chance, loops, best play and face-down cards."""
