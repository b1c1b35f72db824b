"""Counts draws whose hands are seen only through folds, by going through the deck instead of listing the hands."""

from deckodds.solve.folds.find import find_scans

__all__ = ["find_scans"]
