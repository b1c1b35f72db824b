"""The deck builders' examples, against counts made here with binomials."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, prod

import pytest

from deckodds import Model


def hands(counts, size):
    """Each way to draw so many from these kinds, with its chance."""
    for head in product(*(range(min(count, size) + 1) for count in counts[:-1])):
        hand = (*head, size - sum(head))
        if 0 <= hand[-1] <= counts[-1]:
            yield hand, Fraction(prod(map(comb, counts, hand)), comb(sum(counts), size))


def none_of(copies, total, drawn):
    return Fraction(comb(total - copies, drawn), comb(total, drawn))


def run(name, **params):
    return Model.example(name).run(params, "exact")


def london(size, lands, free_mulligan, draws, needed):
    kept, bottomed, on_curve, reach = Counter(), Counter(), 0, Fraction(1)
    for mulligans in range(4 + free_mulligan):
        owed, again = max(0, mulligans - free_mulligan), 0
        for (seen, _), chance in hands((lands, size - lands), 7):
            away = min(owed, max(0, seen - 3))
            if owed < 3 and not 2 <= seen - away <= 5:
                again += chance
                continue
            kept[7 - owed] += reach * chance
            bottomed[away] += reach * chance
            # The library is what was never seen, and only after all of it come the bottomed cards.
            top = min(draws, size - 7)
            for (drawn, _), first in hands((lands - seen, size - lands - 7 + seen), top):
                for (deep, _), second in hands((away, owed - away), draws - top):
                    on_curve += reach * chance * first * second * (seen - away + drawn + deep >= needed)
        reach *= again
    return kept, bottomed, on_curve


@pytest.mark.parametrize(
    "setting", [(60, 24, False, 2, 3), (99, 37, True, 3, 3), (16, 8, False, 5, 6), (16, 9, True, 9, 9)]
)
def test_london_mulligan(setting):
    result = run(
        "london_mulligan", **dict(zip(("size", "lands", "free_mulligan", "draws", "needed"), setting, strict=True))
    )
    kept, bottomed, on_curve = london(*setting)
    assert result["cards kept"].outcomes == kept
    assert result["lands on the bottom"].outcomes == bottomed
    assert result["on curve"].probability == on_curve


def test_a_free_mulligan_bottoms_nothing_and_the_next_bottoms_one():
    keeps = sum(chance for (lands, _), chance in hands((37, 62), 7) if 2 <= lands <= 5)
    kept = run("london_mulligan", size=99, lands=37, free_mulligan=True)["cards kept"]
    assert kept[7] == keeps + (1 - keeps) * keeps
    assert list(kept.outcomes) == [4, 5, 6, 7]


def test_drawing_the_whole_library_finds_every_land_but_those_on_the_bottom():
    result = run("london_mulligan", size=16, lands=9, draws=9, needed=9)
    assert result["on curve"].probability == result["lands on the bottom"][0] < 1


@pytest.mark.parametrize("duals", [0, 4])
def test_sources_on_curve(duals):
    deals = list(hands((11, 13 - duals, duals, 36), 10))
    enough = sum(chance for (*lands, _), chance in deals if sum(lands) >= 4)
    # The duals must make up whatever the basic lands leave unpaid.
    cast = sum(p for (w, u, d, _), p in deals if w + u + d >= 4 and max(0, 2 - w) + max(0, 1 - u) <= d)
    result = run("sources_on_curve", duals=duals)
    assert result["on curve"].probability == cast
    assert result["the colours are there, when the lands are"].probability == cast / enough


def test_pokemon_prizes():
    mulligan = none_of(12, 60, 7)
    kept = [(keys, chance / (1 - mulligan)) for (basics, keys, _), chance in hands((12, 2, 46), 7) if basics]
    without = sum(chance for keys, chance in kept if keys == 0)
    result = run("pokemon_prizes")
    assert result["a mulligan"].probability == mulligan
    assert result["every copy is prized"].probability == without * Fraction(comb(6, 2), comb(53, 2))
    assert result["in hand on turn 1"].probability == 1 - without * Fraction(51, 53)
    # Seven more cards have left the deck: the prizes and the turn's draw.
    gone = sum(chance * Fraction(comb(7, 2 - keys), comb(53, 2 - keys)) for keys, chance in kept)
    assert result["a search can find one"].probability == 1 - gone


@pytest.mark.parametrize("size", [5, 6])
def test_yugioh_combo(size):
    deck, plain, full = (6, 3, 3, 2, 2, 24), 0, 0
    for hand, chance in hands(deck, size):
        starter, a, b, targets, pots, _ = hand
        if starter or (a and b):
            plain += chance
            full += chance * (targets < 2)
        elif pots:  # Taking the two cards first and banishing afterwards has the same chances.
            for (s2, a2, b2, t2, _, _), second in hands([n - k for n, k in zip(deck, hand, strict=True)], 2):
                left = 2 - targets - t2
                all_banished = Fraction(comb(10, left), comb(38 - size, left))
                full += chance * second * bool(s2 or (a + a2 and b + b2)) * (1 - all_banished)
    result = run("yugioh_combo", going_first=size == 5)
    assert (result["starts without a Pot"].probability, result["full combo"].probability) == (plain, full)


def test_deck_builder_reshuffle():
    result = run("deck_builder_reshuffle")
    rich = sum(chance for (copper, silver, _), chance in hands((7, 1, 4), 5) if copper + 2 * silver >= 5)
    assert result["5 coins on turn 3"].probability == rich
    assert result["it misses turns 3 and 4"].probability == Fraction(2, 12)
    # Turn 5 has the last two cards, and three of the ten that were reshuffled.
    assert result["it comes up twice by turn 5"].probability == Fraction(10, 12) * Fraction(3, 10)


@pytest.mark.parametrize(("storms", "skiffs"), [(6, 0), (9, 4)])
def test_balance_a_sheet(storms, skiffs):
    kinds = (12 + skiffs, 3, 5, 4 + storms, 6)  # boats, boats that shelter, other shelter, hazards, the rest
    fails = sum(
        chance
        for (boats, both, shelter, hazards, _), chance in hands(kinds, 5)
        if boats + both == 0 or hazards > both + shelter + 1
    )
    result = run("balance_a_sheet", storms=storms, skiffs=skiffs)
    assert result["the voyage fails"].probability == fails
    assert result["cargo"].mean == Fraction(5 * (8 + 12 + 6 + skiffs), sum(kinds))
    assert result.warnings == ()


def test_a_copy_of_an_example_runs_with_the_sheet_that_its_note_names(cli, tmp_path):
    printed = cli("examples", "balance_a_sheet")
    assert "deckodds examples harbour.csv > harbour.csv" in printed.err
    (tmp_path / "harbour.csv").write_text(cli("examples", "harbour.csv").out, encoding="utf-8")
    copy = cli("run", "model.odds", "--format", "csv", model=printed.out)
    assert copy.status == 0 and copy.out == cli("run", "example:balance_a_sheet", "--format", "csv").out
