"""Keeps one state for all that differ only by interchangeable kinds of card, such as suits."""

from deckodds.exact.symmetry.counting import Symmetry, find_symmetry

__all__ = ["Symmetry", "find_symmetry"]
