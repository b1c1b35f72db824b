"""A naive second opinion: CPython runs a model's text on plain lists of cards, down every branch.

It is written from the language reference and shares no code with the product. It covers everything but `load`, and
of ordinary Python what `ordinary.py` lists. It does not look for the mistakes that can be seen without playing,
such as a misspelt name.

>>> answer('ask("q", Pile([1, 1, 2]).draw().value)').chances["q"][1]
Fraction(2, 3)
"""

from tests.oracle.game import Answers, answer
from tests.oracle.play import Endless, Mistake, NoOpinion

__all__ = ["Answers", "Endless", "Mistake", "NoOpinion", "answer"]
