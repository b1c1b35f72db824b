"""Keeps one state for all that differ only by interchangeable kinds of card, such as suits."""

from deckodds.solve.symmetry.counting import WEAKEST, Symmetry, find_symmetry, payoff_peers, payoff_shortcuts

__all__ = ["WEAKEST", "Symmetry", "find_symmetry", "payoff_peers", "payoff_shortcuts"]
