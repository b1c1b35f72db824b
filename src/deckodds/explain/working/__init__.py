"""How a count goes, for people to follow: its cases, its branches, its tree and its outcomes."""
