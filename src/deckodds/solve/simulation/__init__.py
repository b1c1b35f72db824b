"""Estimates answers by playing a program many times."""
