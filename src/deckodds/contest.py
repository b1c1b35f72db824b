"""The `match_the_dealer` example under its contest signature."""

from collections.abc import Sequence

from deckodds.api import Model
from deckodds.errors import InputError


class CardDrawOpponent:
    def winningChance(self, deck: Sequence[int], player: Sequence[int], dealer: Sequence[int]) -> float:
        """The chance that the totals end up equal, when the dealer and then the player swap cards as best they can.

        `deck[v]` is the number of cards of value v. `player` and `dealer` are the values of two face-up cards each.

        >>> CardDrawOpponent().winningChance([2, 2], [2, 2], [0, 0]) == 1 / 6
        True
        """
        if len(player) != 2 or len(dealer) != 2:
            raise InputError("the player and the dealer must hold two cards each")
        if min(deck, default=0) >= 0 and sum(deck) < 4:
            raise InputError(f"the deck must hold at least four cards, so that both can swap, and holds {sum(deck)}")
        params = {"counts": list(deck), "your_cards": list(player), "dealer_cards": list(dealer)}
        chance = Model.example("match_the_dealer").run(params, "exact")["you win"].probability
        assert chance is not None
        return float(chance)
