"""Turns each stop of a machine into a Python function."""
