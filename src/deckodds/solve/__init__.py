"""Answers the questions of a program: by one of the ways to count, or by simulation."""
