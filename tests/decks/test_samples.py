"""One file of each real format, against expected.json."""

import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from deckodds.cli import deckodds
from tests.decks.helpers import FILES

EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
CAUSES = {
    "refuse-negative-count.txt": "negative count -2 on line 3",
    "refuse-fractional-count.csv": "fractional count 2.5 on line 3",
    "refuse-two-quantity-columns.csv": "'Count' and 'Copies'",
    "refuse-empty.txt": "empty",
    "refuse-not-a-deck.txt": "a web page",
    "refuse-two-decks.txt": "the second starts on line 11",
    "refuse-lfs-pointer.csv": "Git LFS pointer",
    "refuse-formula-not-calculated.xlsx": "count is a formula that was never calculated on line 3",
    "refuse-error-in-count.ods": "'#DIV/0!' is not a number but a spreadsheet error on line 2",
}


def deck(*words, **options):
    return CliRunner().invoke(deckodds, ["deck", *map(str, words)], **options)


@pytest.mark.parametrize("file", [file for file, want in EXPECTED.items() if "refused" not in want])
def test_a_sample_is_read(file):
    want, got = EXPECTED[file], json.loads(deck(FILES / file, "--format", "json").stdout)
    assert [got[key] for key in ("cards", "counts", "left_out")] == [want["cards"], want["counts"], want["left_out"]]
    for name, attributes in want.get("attributes", {}).items():
        have = got["attributes"][name]
        for key, value in attributes.items():
            assert (Fraction(have[key]) if isinstance(value, float) else have[key]) == value


@pytest.mark.parametrize("file", [file for file, want in EXPECTED.items() if "refused" in want])
def test_a_bad_sample_is_refused(file):
    done = deck(FILES / file)
    assert done.exit_code == 2
    assert CAUSES[file] in done.stderr


def test_the_table_shows_the_total_the_types_what_was_left_out_and_the_guesses():
    shown = " ".join(deck(FILES / "mtgo-blank-before-sideboard.txt").stdout.split())
    assert all(words in shown for words in ("60 cards", "Hush/Holler", "Left out: sideboard 15", "--no-sideboard"))
    assert "cost (number), tags (tags, on 14 of 15)" in deck(FILES / "sheet-dextrous-copies-tags.csv").stdout


def test_the_flags_are_the_options_of_load():
    flags = "--quantity-column", "copies", "--type", "cost=text", "--format", "json"
    got = json.loads(deck(FILES / "refuse-two-quantity-columns.csv", *flags).stdout)
    assert (got["cards"], got["attributes"]["Seed Pouch"]) == (6, {"count": 4, "cost": "0"})


def test_cards_that_share_a_name_are_listed_in_full():
    got = json.loads(deck("-", "--format", "json", input="name,suit,rank\nKnight,Bells,5\nKnight,Acorns,5").stdout)
    assert got["attributes"] == {"Knight": {"rank": 5}}
    assert [variant["attributes"]["suit"] for variant in got["variants"]["Knight"]] == ["Bells", "Acorns"]
