"""Finds the combination of parameters that best meets a goal."""
